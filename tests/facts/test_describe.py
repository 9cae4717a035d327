import pytest

from tests.helpers import CONFIG, JSON, MAP, MODEL, SPIECE, described, edited, facts_of, unset, without
from tokcensus.demo.builders import UNSET_MAX_LENGTH, byt5, donut, pairs, sentinels, t5, words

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


@pytest.mark.parametrize(
    ("files", "family"),
    [
        (donut(), "donut"),
        (without(unset(donut(), "processor_class"), MODEL), "donut"),
        ({CONFIG: {"tokenizer_class": "NougatTokenizer"}, MODEL: donut()[MODEL]}, "other"),
        (
            {
                CONFIG: {"tokenizer_class": "RobertaTokenizer"},
                MODEL: {"model_type": "vision-encoder-decoder"},
            },
            "other",
        ),
        ({CONFIG: {"tokenizer_class": "GemmaTokenizer"}, MODEL: {"model_type": "t5gemma"}}, "other"),
        ({CONFIG: {"extra_ids": 0}}, "t5"),
        ({CONFIG: {}, "text_encoder/config.json": {"model_type": "umt5"}}, "t5"),
    ],
)
def test_family(files, family):
    assert facts_of(files).family == family


def test_token_kinds():
    kinds = {
        **{
            "<s_a>": "open_tag",
            "</s_a>": "close_tag",
            "<b>": "open_tag",
            "</b>": "close_tag",
            "</c>": "close_tag",
        },
        **{
            "<yes/>": "self_closing_tag",
            "<s_task>": "task_prompt",
            "<hl>": "lone_marker",
            "[X]": "lone_marker",
        },
        **{"aspirin": "word", "<extra_id_0>": "sentinel"},
    }
    facts, tokens = described(donut(list(kinds)))
    assert (kinds | {"<s>": "core", "</s>": "core"}).items() <= {
        token.token: token.kind for token in tokens
    }.items()
    assert (facts.tag_pair_count, facts.fields, facts.class_tokens) == (2, ["a", "b"], ["<yes/>"])


@pytest.mark.parametrize(
    ("files", "prompt", "basis"),
    [
        (donut(pairs("receipt", "total"), start="<s_receipt>"), "<s_receipt>", "start id in config.json"),
        (donut([*pairs("total"), "<s_cord>"]), "<s_cord>", "the only unpaired task tag"),
        (donut(["<s_one>", "<s_two>"]), None, "unknown"),
        (donut(pairs("total"), start="<s>"), "<s>", "start id in config.json"),
    ],
)
def test_task_prompt(files, prompt, basis):
    facts = facts_of(files)
    assert (facts.task_prompt, facts.task_prompt_basis) == (prompt, basis)


@pytest.mark.parametrize("length", [UNSET_MAX_LENGTH, 1e30, float("inf"), float("nan"), "512", None])
def test_an_unset_or_unusable_max_length_is_null(length):
    assert facts_of(t5(model_max_length=length)).model_max_length is None


def test_saved_paths_and_model_size_make_no_new_variant_but_the_model_type_does():
    stock = facts_of(t5())
    assert (
        facts_of(edited(t5(name_or_path="/somewhere"), MODEL, vocab_size=999)).variant_id == stock.variant_id
    )
    other_type = facts_of(t5(model_type="umt5"))
    assert other_type.tokenizer_id == stock.tokenizer_id
    assert other_type.variant_id != stock.variant_id


def test_one_vocabulary_has_one_id_in_every_format():
    ids = {facts_of(files).vocabulary_id for files in (t5("old", slow=True), t5("new", added=["<x>"]))}
    assert len(ids) == 1
    assert facts_of(t5(vocabulary=words(60, "other"))).vocabulary_id not in ids | {None}


def test_too_many_tokens_are_refused(monkeypatch):
    assert "over the limit" in facts_of(t5(extra_ids=10**12)).damage[0].cause
    monkeypatch.setattr("tokcensus.parse.values.MAX_ADDED_TOKENS", 50)
    assert {damage.file for damage in facts_of(t5()).damage if damage.is_over_limit} == {CONFIG, MAP, JSON}
