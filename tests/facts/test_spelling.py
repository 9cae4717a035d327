import pytest

from tests.helpers import JSON, edited, facts_of
from tests.queries.pipelines import (
    ASCII,
    BYTE_PIECES,
    BYTES,
    adding,
    bert,
    spelling_in_bytes,
    unigram,
    with_model,
)
from tests.queries.rule_cases import small
from tokcensus.demo.builders import sentencepiece, words

NO_BRACES = unigram(*(c for c in ASCII[26:] if c not in "{}"))


@pytest.mark.parametrize(
    ("files", "unspelled"),
    [
        (NO_BRACES, "{}"),
        (adding(NO_BRACES, "{"), "}"),
        (
            edited(
                NO_BRACES, JSON, normalizer={"type": "Replace", "pattern": {"String": "{"}, "content": "("}
            ),
            "}",
        ),
        (unigram(*ASCII[26:52], *ASCII[54:], "0", "▁1"), "1"),
        (bert(*ASCII[52:], *(f"##{digit}" for digit in "012345678")), "9"),
        (BYTES, ""),
        (small(slow=True) | {"spiece.model": sentencepiece(["<unk>", *words(), *BYTE_PIECES])}, ""),
    ],
    ids=[
        "braces",
        "added",
        "normalized",
        "only after a space",
        "no inner form",
        "byte level",
        "byte fallback",
    ],
)
def test_which_characters_cannot_be_spelled(files, unspelled):
    assert facts_of(files).unspelled_ascii == unspelled


@pytest.mark.parametrize(
    ("files", "releases"),
    [
        (spelling_in_bytes("LlamaTokenizer"), []),
        (spelling_in_bytes("T5Tokenizer"), ["4.57", "5.27"]),
        (with_model(small(vocabulary=[*words(), *BYTE_PIECES]), byte_fallback=True), ["5.27"]),
    ],
    ids=["kept", "dropped from a SentencePiece model", "dropped from tokenizer.json"],
)
def test_which_releases_drop_byte_fallback(files, releases):
    assert facts_of(files).drop_byte_fallback == releases
