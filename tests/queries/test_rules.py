import pytest

from tests.helpers import CONFIG, LFS_POINTER, MODEL, SPIECE, checked, edited, without
from tests.queries.rule_cases import CASES, TAGGED, small
from tokcensus.analysis.catalog import rules
from tokcensus.demo.builders import UNSET_MAX_LENGTH, donut, pairs, sentinels, t5


def findings(result):
    return {finding["code"]: finding for finding in result["findings"]}


def test_every_rule_has_a_case():
    assert CASES.keys() == rules().keys()


@pytest.mark.parametrize("code", CASES)
def test_a_rule_fires_beside_a_near_miss(code):
    faulty, near_miss, verdicts = CASES[code]
    result = checked(faulty)
    assert findings(result)[code]["message"]
    assert (result["loads_v4"], result["loads_v5"]) == verdicts
    result = checked(near_miss)
    assert code not in [*findings(result), *result["not_checked"]]


@pytest.mark.parametrize(
    "files",
    [
        edited(t5(), MODEL, vocab_size=32128),
        t5(block=sentinels(100)),
        t5(model_max_length=UNSET_MAX_LENGTH),
        donut([*pairs("total"), "<s_cord-v2>"], start="<s_cord-v2>"),
    ],
    ids=["spare rows", "ascending", "placeholder length", "lone prompt"],
)
def test_false_alarms_stay_quiet(files):
    assert checked(files)["findings"] == []


def test_a_message_gives_the_offending_values():
    message = findings(checked(small(extra_ids=6)))["COUNT_MISMATCH"]["message"]
    assert message == "extra_ids is 6, but additional_special_tokens lists 4 sentinels"


def test_a_rule_without_its_input_is_not_checked():
    assert checked(TAGGED)["not_checked"] == []
    assert checked(without(TAGGED, MODEL))["not_checked"] == ["ID_BEYOND_VOCAB"]


def test_a_single_file_is_not_blamed_for_its_neighbours():
    result = checked({CONFIG: small(add_prefix_space=True)[CONFIG]}, "single")
    assert (result["findings"], result["loads_v4"], result["loads_v5"]) == ([], None, None)
    assert {"NO_VOCABULARY", "PREFIX_SPACE_NO_SPM", "IDS_DISAGREE"} <= set(result["not_checked"])


def test_a_single_file_is_blamed_for_its_own_fault():
    assert checked({CONFIG: small(extra_ids=6)[CONFIG]}, "single")["loads_v4"] is False


@pytest.mark.parametrize(
    ("files", "code"),
    [
        (small() | {SPIECE: LFS_POINTER}, "UNREADABLE"),
        (edited(small(), MODEL, vocab_size=43), "ID_BEYOND_VOCAB"),
        (edited(TAGGED, MODEL, vocab_size=47) | {"adapter_config.json": {}}, "ID_BEYOND_VOCAB"),
    ],
)
def test_a_fault_that_rarely_bites_is_a_warning(files, code):
    result = checked(files)
    assert (findings(result)[code]["severity"], result["loads_v4"]) == ("warning", True)


def test_a_class_that_is_not_modelled_gets_no_verdict():
    result = checked(small(tokenizer_class="HomeMadeTokenizer"))
    assert (result["loads_v4"], result["loads_v5"]) == (None, None)
