import pytest

from tests.comparison.change_cases import GPT2
from tests.helpers import (
    CONFIG,
    JSON,
    LFS_POINTER,
    LOAD_CODES,
    MODEL,
    ON_LOADS,
    SPIECE,
    all_checked,
    checked,
    cli_json,
    edited,
    unset,
    without,
    write_folder,
)
from tests.queries.pipelines import with_model
from tests.queries.rule_cases import CASES, TAGGED, byte_pairs, small
from tokcensus.demo.builders import UNSET_MAX_LENGTH, donut, pairs, sentinels, t5
from tokcensus.errors import TokcensusError
from tokcensus.query.catalog import Rule, rules


def findings(result):
    return {finding["code"]: finding for finding in result["findings"]}


def test_every_rule_on_files_has_a_case():
    assert CASES.keys() == rules().keys() - LOAD_CODES


@pytest.fixture(scope="module")
def judged_cases():
    results = all_checked([files for faulty, near_miss, _ in CASES.values() for files in (faulty, near_miss)])
    return dict(zip(CASES, zip(results[::2], results[1::2], strict=True), strict=True))


@pytest.mark.parametrize("code", CASES)
def test_a_rule_fires_beside_a_near_miss(judged_cases, code):
    faulty, near_miss = judged_cases[code]
    assert findings(faulty)[code]["message"]
    assert all(place["file"] and place["expected"] for place in findings(faulty)[code]["evidence"])
    assert findings(faulty)[code]["evidence"]
    assert (faulty["loads_v4"], faulty["loads_v5"]) == CASES[code][2]
    assert code not in [*findings(near_miss), *near_miss["not_checked"]]


@pytest.mark.parametrize(
    ("code", "named", "evidence"),
    [
        ("ID_BEYOND_VOCAB", "</a>", (MODEL, "vocab_size", "48", "49")),
        ("ID_GAP", "</a>", (CONFIG, "</a>", "60", "48")),
        ("IDS_DISAGREE", "<a>", (CONFIG, "</a>", "47", "48")),
        ("COUNT_MISMATCH", "extra_ids", (CONFIG, "extra_ids", "6", "4")),
        ("SPECIAL_TOKEN_NOT_A_PIECE", "[CLS]", (CONFIG, "sep_token", "[SEP]", "a piece of the vocabulary")),
    ],
)
def test_a_finding_names_the_token_and_gives_its_evidence(judged_cases, code, named, evidence):
    finding = findings(judged_cases[code][0])[code]
    assert named in finding["message"]
    assert finding["evidence"][0] == dict(zip(("file", "key", "found", "expected"), evidence, strict=True))


def test_what_breaks_only_an_older_release_is_information(judged_cases):
    finding = findings(judged_cases["PAIRED_MERGES"][0])["PAIRED_MERGES"]
    assert (finding["severity"], finding["breaks"], finding["breaks_v4"]) == ("info", ["4.44"], False)
    # 4.57 knows this model type and 4.44 does not.
    finding = findings(checked(edited(unset(byte_pairs(), "tokenizer_class"), MODEL, model_type="qwen3")))
    assert (finding["NO_CLASS"]["severity"], finding["NO_CLASS"]["breaks"]) == ("info", ["4.44"])


SOUND_COLUMNS = "input_id, true AS fires, 'm' AS message, in_config('k', 1, 2) AS evidence"


def only_rule(monkeypatch, columns):
    rule = Rule("MINE", "", "error", "", "", f"SELECT {columns} FROM loads")
    kept = {"MINE": rule, "LOAD_FAILS": rules()["LOAD_FAILS"]}
    for module in ("derive.judge", "checking.rules"):
        monkeypatch.setattr(f"tokcensus.{module}.rules", lambda: kept)


@pytest.mark.parametrize("spelling", ["true as breaks", "true AS BREAKS", "true breaks", "breaks: true"])
def test_a_rule_breaks_a_load_however_its_column_is_spelled(monkeypatch, spelling):
    only_rule(monkeypatch, f"{SOUND_COLUMNS}, release, {spelling}")
    assert checked(small())["loads_v4"] is False


@pytest.mark.parametrize(
    ("columns", "problem"),
    [
        (f"{SOUND_COLUMNS}, true as breaks_v4", "has the column breaks_v4"),
        (f"{SOUND_COLUMNS}, true AS breaks", "lacks the column release"),
        (f"{SOUND_COLUMNS}, release, 'yes' AS breaks", "gives breaks as VARCHAR"),
        (f"{SOUND_COLUMNS}, 'Error' AS severity", "gives an unknown severity or release"),
        (f"{SOUND_COLUMNS}, '4.75' AS release, true AS breaks", "gives an unknown severity or release"),
        (f"{SOUND_COLUMNS}, release, family::BOOLEAN AS breaks", "does not run"),
        ("input_id, true AS fires, 'm' AS message", "lacks the column evidence"),
        (f"{SOUND_COLUMNS}, release, rejects.no_such_fault AS breaks", "does not run"),
    ],
)
def test_a_rule_of_the_wrong_shape_is_refused(monkeypatch, columns, problem):
    only_rule(monkeypatch, columns)
    with pytest.raises(TokcensusError, match=f"the rule MINE {problem}"):
        checked(small())


def test_false_alarms_stay_quiet():
    folders = {
        "spare rows": edited(t5(), MODEL, vocab_size=32128),
        "ascending": t5(block=sentinels(100)),
        "placeholder length": t5(model_max_length=UNSET_MAX_LENGTH),
        "lone prompt": donut([*pairs("total"), "<s_cord-v2>"], start="<s_cord-v2>"),
    }
    results = zip(folders, all_checked(list(folders.values())), strict=True)
    assert {name: result["findings"] for name, result in results} == {name: [] for name in folders}


def test_a_message_gives_the_offending_values(judged_cases):
    message = findings(judged_cases["COUNT_MISMATCH"][0])["COUNT_MISMATCH"]["message"]
    assert message == "extra_ids is 6, but additional_special_tokens lists 4 sentinels"


def test_a_rule_without_its_input_is_not_checked():
    whole, lacking = all_checked([TAGGED, without(TAGGED, MODEL)])
    assert set(whole["not_checked"]) == ON_LOADS
    assert set(lacking["not_checked"]) == {"ID_BEYOND_VOCAB", "SPARE_TOKEN_BEYOND_VOCAB", *ON_LOADS}


def test_a_single_file_is_not_blamed_for_its_neighbours():
    result = checked({CONFIG: small(add_prefix_space=True)[CONFIG]}, "single")
    assert (result["findings"], result["loads_v4"], result["loads_v5"]) == ([], None, None)
    assert {"NO_VOCABULARY", "PREFIX_SPACE_NO_SPM", "IDS_DISAGREE"} <= set(result["not_checked"])


def test_a_single_file_is_blamed_for_its_own_fault():
    assert checked({CONFIG: small(extra_ids=6)[CONFIG]}, "single")["loads_v4"] is False


def test_a_fault_that_rarely_bites_is_a_warning():
    folders = [
        small() | {SPIECE: LFS_POINTER},
        edited(small(), MODEL, vocab_size=43),
        edited(TAGGED, MODEL, vocab_size=47) | {"adapter_config.json": {}},
    ]
    for code, result in zip(
        ("UNREADABLE", "ID_BEYOND_VOCAB", "ID_BEYOND_VOCAB"), all_checked(folders), strict=True
    ):
        assert (findings(result)[code]["severity"], result["loads_v4"]) == ("warning", True)


def test_a_header_among_the_merges_is_no_fault():
    result = checked(with_model(GPT2, merges=["#version: 0.2 - a header", *GPT2[JSON]["model"]["merges"]]))

    assert (result["loads_v4"], result["loads_v5"]) == (True, True)


def test_a_prefix_that_would_end_the_process_is_not_built(tmp_path):
    vocabulary = GPT2[JSON]["model"]["vocab"] | {"iĠ": 261}
    files = with_model(GPT2, vocab=vocabulary, merges=["i Ġ"], continuing_subword_prefix="#")

    assert cli_json("check", write_folder(tmp_path, files), code=1)["loads_v4"] is False
