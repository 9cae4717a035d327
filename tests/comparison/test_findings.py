"""The findings that come from real loads. These need a package index."""

import json
import re

import pytest

from tests.comparison.change_cases import (
    CHANGES,
    DIGITS_APART,
    GPT2,
    GPT2_MERGING_DIGITS,
    METASPACE_ALONE,
    PIECES,
    T5,
    as_class,
)
from tests.helpers import (
    CONFIG,
    JSON,
    LOAD_CODES,
    LOADS,
    MODEL,
    PAIR,
    SPIECE,
    all_loaded,
    call_cli,
    call_json,
    edited,
    made_once,
    rows,
    without,
    write_folder,
)
from tests.queries.pipelines import BYTES, generic, unigram, with_model
from tokcensus.comparison.prose import LANGUAGES
from tokcensus.demo.builders import donut, sentencepiece, t5, words


def decomposing(*words):
    """Version 5 drops the normalizer, so only text with Hangul or accents changes."""
    return edited(t5(count=0, vocabulary=[*PIECES, *words]), JSON, normalizer={"type": "NFD"})


def with_scores(files, scores):
    vocabulary = [[piece, scores.get(piece, score)] for piece, score in files[JSON]["model"]["vocab"]]
    return with_model(without(files, SPIECE), vocab=vocabulary)


KOREAN = {f"▁{word}" for sentence in LANGUAGES["Korean"].sentences for word in sentence.rstrip(".").split()}
OWN_SPLIT = as_class(CHANGES["a dropped pre-tokenizer"].faulty, "Qwen2Tokenizer")
WITHOUT_SEPARATOR = [{"Sequence": {"id": name, "type_id": 0}} for name in "AB"]
OWN_PAIR = edited(T5, JSON, post_processor=T5[JSON]["post_processor"] | {"pair": WITHOUT_SEPARATOR})
DNA = {
    CONFIG: {"tokenizer_class": "BertTokenizer"},
    "vocab.txt": b"[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\nc\ng\nt\n",
}
WITHOUT_A_BYTE = {"zz" if piece == "Ã" else piece: i for piece, i in BYTES[JSON]["model"]["vocab"].items()}
OTHERS = {
    "Korean": decomposing(*sorted(KOREAN)),
    "not Korean": decomposing("▁학교에"),
    # The library's JSON reader rounds these scores, and version 5 reads them with Python's.
    "tie": with_scores(
        t5(count=0, vocabulary=[*PIECES, "000", "0000"]),
        {"0": -30, "000": -9.143811225891113, "0000": -12.726353645324707},
    ),
    "only 5": edited(
        edited(GPT2_MERGING_DIGITS, JSON, pre_tokenizer=DIGITS_APART),
        CONFIG,
        extra_special_tokens=["<|turn|>"],
    ),
    "dropout": generic(with_model(GPT2_MERGING_DIGITS, dropout=0.5)),
    "no vocabulary": without(T5, JSON, SPIECE),
    "remote": edited(T5, CONFIG, auto_map={"AutoTokenizer": ["a.Own", None]}),
    "float": edited(T5, MODEL, d_ff=2048.0, num_heads="8"),
    "nested float": edited(donut(), MODEL, decoder=donut()[MODEL]["decoder"] | {"d_model": 16.0}),
    "own split": OWN_SPLIT,
    "whisper": as_class(with_model(GPT2_MERGING_DIGITS, dropout=0.5), "WhisperTokenizer"),
    "pair": OWN_PAIR,
    "a classifier's pair": edited(OWN_PAIR, MODEL, architectures=["T5ForSequenceClassification"]),
    "remote, decoded otherwise": edited(
        GPT2, CONFIG, auto_map={"AutoTokenizer": ["a.Own", None]}, clean_up_tokenization_spaces=True
    ),
    "eos for unknown": with_model(unigram(), unk_id=1),
    "eos for a missing byte": with_model(BYTES, unk_token="<|turn|>", vocab=WITHOUT_A_BYTE),
    "unk is eos, and no byte is missing": with_model(BYTES, unk_token="<|turn|>"),
    "eos at 2": t5("old", count=0, slow=True) | {SPIECE: sentencepiece(["<unk>", "<pad>", "</s>", *words()])},
    "tiny": DNA,
    "tiny and refused": DNA | {MODEL: {"model_type": "llama", "max_position_embeddings": 2048.0}},
    "forced class": OWN_SPLIT | {MODEL: {"model_type": "qwen2"}},
    "refused value": edited(T5, MODEL, feed_forward_proj="a-b-c"),
}


def on_loads(result):
    return {found["code"]: found for found in result["findings"] if found["code"] in LOAD_CODES}


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    folders = OTHERS | {name: change.faulty for name, change in CHANGES.items()}
    folders |= {f"twin of {name}": change.twin for name, change in CHANGES.items()}

    def make(scratch):
        scratch.mkdir()
        (scratch / "results.json").write_text(json.dumps(all_loaded(folders, scratch)))

    return json.loads((made_once(tmp_path_factory, "findings", make) / "results.json").read_text())


def test_every_rule_on_loads_has_a_case():
    on_bases = {"ADAPTER_BEYOND_BASE", "DIFFERS_FROM_BASE"}  # in tests/checking/test_bases.py
    others = {"BAD_CONFIG_VALUE", "LOAD_FAILS", "UNKNOWN_BECOMES_EOS"}
    assert {change.code for change in CHANGES.values()} | others | on_bases == LOAD_CODES


def test_unknown_text_that_becomes_eos_is_found_under_the_builds_that_have_the_fault(loaded):
    found = {name: on_loads(result).get("UNKNOWN_BECOMES_EOS") for name, result in loaded.items()}
    builds = {name: re.findall(r"\d\.\d+\.\d", one["message"]) for name, one in found.items() if one}
    assert builds == {
        "eos for unknown": list(PAIR),
        "eos for a missing byte": list(PAIR),
        "eos at 2": [PAIR[1]],
    }


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_weighed_and_its_twin_is_cleared(loaded, name):
    change, faulty, twin = CHANGES[name], loaded[name], loaded[f"twin of {name}"]

    finding = on_loads(faulty)[change.code]
    assert (faulty["ids_change"], finding["severity"]) == (change.extent, change.severity)
    assert finding["evidence"]
    assert (twin["ids_change"], on_loads(twin), LOAD_CODES & {*twin["not_checked"]}) == ("none", {}, set())


def test_a_finding_shows_real_tokens_and_names_the_part_and_the_builds(loaded):
    finding = on_loads(loaded["a dropped pre-tokenizer"])["STEPS_REBUILT"]

    assert finding["message"] == (
        '"fox 12" is ["f","o","x","Ġ","1","2"] under 4.57.6 and ["f","o","x","Ġ","12"] under 5.27.1; '
        "pre-tokenizer: Digits + ByteLevel → ByteLevel"
    )
    assert finding["evidence"] == [
        {"file": JSON, "key": "pre_tokenizer", "found": "ByteLevel", "expected": "Digits + ByteLevel"}
    ]


def test_prose_is_ordinary_text_only_in_a_language_that_the_vocabulary_serves(loaded):
    assert (loaded["Korean"]["ids_change"], loaded["not Korean"]["ids_change"]) == (
        "ordinary text",
        "edge cases",
    )
    assert "학교" in on_loads(loaded["Korean"])["STEPS_REBUILT"]["message"]


def test_no_fix_is_promised_where_the_model_type_forces_the_class(loaded):
    fixes = [on_loads(loaded[name])["STEPS_REBUILT"]["fix"] for name in ("own split", "forced class")]

    assert fixes == ["safe", None]


def test_nor_for_whisper_which_cannot_be_frozen(loaded):
    assert on_loads(loaded["whisper"])["MODEL_REBUILT"]["fix"] is None


def test_a_tie_is_no_finding(loaded):
    assert (loaded["tie"]["ids_change"], on_loads(loaded["tie"])) == ("ties", {})


def test_dropout_that_both_releases_keep_is_no_change(loaded):
    assert loaded["dropout"]["ids_change"] == "none"


def test_what_was_not_compared_is_null_with_a_reason(loaded):
    assert loaded["no vocabulary"]["ids_change_reason"] == "it works under neither build"
    remote = loaded["remote"]
    assert (remote["ids_change"], "remote code" in remote["ids_change_reason"]) == (None, True)
    assert "STEPS_REBUILT" in remote["not_checked"]


def test_a_tokenizer_that_only_version_5_loads_is_held_against_its_own_file(loaded):
    result = loaded["only 5"]

    assert (result["loads_v4"], result["ids_change"]) == (False, None)
    assert '"1","2"] in tokenizer.json and' in on_loads(result)["STEPS_REBUILT"]["message"]
    assert "LOAD_FAILS" not in on_loads(result)  # EXTRA_SPECIAL_LIST says why


def test_a_refused_config_is_a_finding_whatever_was_predicted(loaded):
    def refused(name):
        found = on_loads(loaded[name])["BAD_CONFIG_VALUE"]
        return found["fix"], [(seen["key"], seen["found"], seen["expected"]) for seen in found["evidence"]]

    assert refused("float") == (None, [("d_ff", "float", "integer"), ("num_heads", "string", "integer")])
    assert refused("nested float") == ("safe", [("decoder.d_model", "float", "integer")])
    assert (loaded["float"]["loads_v4"], loaded["float"]["loads_v5"]) == (True, False)
    assert on_loads(loaded["refused value"])["LOAD_FAILS"]["breaks"] == ["5.27"]


@pytest.mark.parametrize(
    ("name", "severity", "fix"), [("pair", "info", None), ("a classifier's pair", "warning", "safe")]
)
def test_other_ids_for_a_pair_are_a_change(loaded, name, severity, fix):
    finding = on_loads(loaded[name])["BOS_EOS_CHANGE"]
    assert (loaded[name]["ids_change"], finding["severity"], finding["fix"]) == ("edge cases", severity, fix)


def test_another_difference_does_not_stand_in_for_a_comparison_of_ids(loaded):
    result = loaded["remote, decoded otherwise"]
    assert (result["changed_aspects"], result["is_compared"]) == (["decoding"], False)


def test_a_tiny_vocabulary_works_and_can_break(loaded):
    assert [one["outcome"] for one in loaded["tiny"]["outcomes"][-2:]] == ["works", "works"]
    assert loaded["tiny and refused"]["ids_change_reason"] == "it does not work under 5.27.1"


def test_a_failure_under_the_last_build_is_an_error(own_cache, tmp_path):
    folder = write_folder(tmp_path / "m", as_class(without(T5, MODEL), "TokenizersBackend"))
    call_cli("check", folder, "--transformers", "4.57.6", "5.27.1")
    assert "LOAD_FAILS" in on_loads(call_json("check", folder, "--transformers", "4.57.6", code=1))
    three = call_cli("check", folder, "--transformers", "4.57.6", "5.0.0", "5.27.1", code=2)
    assert "compares two builds" in three.stderr


def test_no_result_is_reused_for_a_folder_that_names_a_path(own_cache, tmp_path, store):
    outside = write_folder(tmp_path / "outside", {JSON: GPT2[JSON]}) / JSON
    folder = write_folder(tmp_path / "m", edited(generic(GPT2), CONFIG, tokenizer_file=str(outside)))

    def loads(code):
        call_cli("crawl", "--path", folder, "--store", store, LOADS)
        checked = call_json("check", folder, LOADS, code=code)["loads_v4"]
        return checked, rows(store, "SELECT verified_v4 FROM tokenizers")[0][0]

    assert loads(0) == (True, True)
    outside.unlink()
    assert loads(1) == (False, False)


def test_a_cache_that_cannot_be_made_costs_only_the_loads(tmp_path):
    folder, file = write_folder(tmp_path / "m", T5), tmp_path / "file"
    file.touch()
    assert "nothing was loaded" in call_cli("check", folder, LOADS, TOKCENSUS_CACHE=str(file)).stderr


def test_a_load_under_a_release_with_no_profile_is_not_guessed(own_cache, tmp_path):
    folder = write_folder(tmp_path / "m", edited(T5, CONFIG, extra_special_tokens=["<x>"]))

    result = call_json("check", folder, "--transformers", "5.0.0", "5.27.1")

    outcomes = {one["transformers"]: (one["outcome"], one["basis"]) for one in result["outcomes"]}
    assert (outcomes["4.57.6"], outcomes["5.0.0"][1]) == (("fails", "predicted"), "verified")
    assert (result["compared_before"], result["compared_after"]) == ("5.0.0", "5.27.1")


def test_check_loads_by_default_and_a_repeat_starts_no_build(own_cache, tmp_path, monkeypatch):
    folder = write_folder(tmp_path / "m", METASPACE_ALONE)

    first = call_cli("check", folder, LOADS).stdout
    monkeypatch.setattr("tokcensus.checking.loads.prepare_series", None)

    assert "Edge cases, but no ordinary text, get other ids from 4.57.6 to 5." in first
    assert call_cli("check", folder, LOADS).stdout == first
    assert "not compared: it was not loaded" in call_cli("check", folder, "--no-verify").stdout


def test_with_no_build_the_files_are_still_checked_and_a_strict_check_does_not_pass(tmp_path):
    folder = write_folder(tmp_path / "m", T5)
    nowhere = {
        "TOKCENSUS_CACHE": str(tmp_path / "empty"),
        "UV_OFFLINE": "1",
        "UV_CACHE_DIR": str(tmp_path / "uv"),
    }

    result = call_cli("check", folder, LOADS, "--verbose", **nowhere)

    assert "nothing was loaded" in result.stderr
    assert "STEPS_REBUILT" in result.stdout.partition("Not checked")[2]
    assert "--no-verify" in call_cli("check", folder, "--strict", LOADS, code=2, **nowhere).stderr
    call_cli("check", folder, "--strict", "--no-verify", **nowhere)
