import pytest

from tests.helpers import CONFIG, JSON, MAP, SPIECE, facts_of, unset, without
from tokcensus.demo.builders import byt5, sentinels, t5, words

PIECES = [f"▁{name}" for name in reversed(sentinels(100))]
MT5 = t5("old", count=0, block=PIECES, model_type="mt5")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (t5("old", slow=True), ("t5", 100, 100, "reversed", 142, SPIECE)),
        (t5("new"), ("t5", 100, 100, "reversed", 142, JSON)),
        (t5(block=sentinels(100)), ("t5", 100, 100, "ascending", 43, JSON)),
        (t5(count=1), ("t5", 1, 1, "single", 43, JSON)),
        (t5(count=3, block=[sentinels(3)[n] for n in (1, 0, 2)]), ("t5", 3, 3, "irregular", 44, JSON)),
        (t5(count=0), ("t5", 0, 0, "none", None, None)),
        (without(MT5, JSON), ("mt5", 0, 100, "reversed", 142, SPIECE)),
        (without(MT5, JSON, SPIECE), ("mt5", 0, None, "unknown", None, None)),
        (without(t5(), JSON, SPIECE), ("t5", 100, 100, "reversed", 142, CONFIG)),
        (without(t5("old"), JSON, SPIECE), ("t5", 100, 100, "unknown", None, None)),
        (without(t5("old"), CONFIG, MAP, JSON), ("t5", None, 100, "reversed", 142, SPIECE)),
        (t5("old", slow=True) | {CONFIG: b"{"}, ("t5", None, 100, "unknown", None, None)),
        (t5("old", count=4) | {CONFIG: b"{"}, ("t5", None, 4, "reversed", 46, JSON)),
        (without(t5(count=0), JSON, SPIECE), ("t5", 0, None, "unknown", None, None)),
        (without(t5(count=0, added=["<a>"]), JSON, SPIECE), ("t5", 0, 0, "none", None, None)),
        (byt5(), ("byt5", 0, 125, "ascending", 259, CONFIG)),
        (
            unset(t5(tokenizer_class="RobertaTokenizer"), "extra_ids"),
            ("codet5", None, 100, "reversed", 142, JSON),
        ),
    ],
)
def test_sentinels(files, expected):
    facts = facts_of(files)
    found = (facts.extra_ids, facts.sentinel_count, facts.sentinel_order, facts.sentinel_0_id)
    assert (facts.variant, *found, facts.sentinel_id_source) == expected


def test_ids_come_from_the_vocabulary_and_not_from_the_written_numbers():
    files = t5(slow=True) | {SPIECE: t5(vocabulary=words(50))[SPIECE]}
    assert facts_of(files).sentinel_0_id == 152


def test_a_version_5_save_gains_no_sentinels_that_only_version_4_would_add():
    assert facts_of(unset(t5("new", count=4), "extra_ids")).sentinel_count == 4
