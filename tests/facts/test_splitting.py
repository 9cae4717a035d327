import pytest

from tests.helpers import CONFIG, JSON, SPIECE, edited, facts_of
from tests.queries.pipelines import BYTE_LEVEL, BYTES, adding, slow_t5_adding, word_pieces
from tokcensus.demo.builders import sentencepiece, words

ALBERT = {
    CONFIG: {"tokenizer_class": "AlbertTokenizer"},
    SPIECE: sentencepiece(["<pad>", "<unk>", "[CLS]", "[SEP]", *words()]),
}
CASED = word_pieces(
    normalizer={
        "type": "BertNormalizer",
        "clean_text": True,
        "handle_chinese_chars": True,
        "lowercase": False,
    }
)
CASED_BERT = edited(CASED, CONFIG, tokenizer_class="BertTokenizer")


@pytest.mark.parametrize(
    ("files", "lowercases", "strips_accents"),
    [
        (ALBERT, True, True),
        (edited(ALBERT, CONFIG, do_lower_case=False), False, True),
        (edited(ALBERT, CONFIG, keep_accents=True), True, False),
        (edited(slow_t5_adding("x"), CONFIG, do_lower_case=True), False, False),
        (CASED, False, False),
        (CASED_BERT, True, True),
        (edited(CASED_BERT, CONFIG, do_lower_case=False, strip_accents=True), False, True),
    ],
)
def test_a_setting_counts_only_if_the_class_reads_it(files, lowercases, strips_accents):
    facts = facts_of(files)
    assert (facts.folds_case, facts.strips_accents) == (lowercases, strips_accents)


def test_the_config_overrides_the_prefix_space_of_a_saved_byte_level_step():
    saved = adding(edited(BYTES, JSON, pre_tokenizer=BYTE_LEVEL | {"add_prefix_space": True}), "東")
    assert facts_of(saved).word_splitters == []
    assert [t.token for t in facts_of(edited(saved, CONFIG, add_prefix_space=True)).word_splitters] == ["東"]


@pytest.mark.parametrize(
    ("settings", "adds_space"),
    [({}, True), ({"legacy": None}, True), ({"legacy": False}, False), ({"add_prefix_space": None}, False)],
)
def test_whether_t5_adds_a_space_after_an_added_letter(settings, adds_space):
    assert bool(facts_of(edited(slow_t5_adding("ø"), CONFIG, **settings)).word_splitters) == adds_space


def test_white_space_that_a_class_may_change_is_not_cleared():
    assert facts_of(slow_t5_adding("\u0301", normalized=True)).space_takers is None
    assert facts_of(slow_t5_adding("\u0301", normalized=False)).space_takers == []
