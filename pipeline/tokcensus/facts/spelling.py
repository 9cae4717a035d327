"""Finds which characters the vocabulary can encode, and whether the normalizer suits it."""

import re
import string
import unicodedata
from collections.abc import Container

import msgspec

from tokcensus.facts.splitting import SPACE_MARKS, Splitting
from tokcensus.files import names
from tokcensus.parse.tokenizer_json import TokenizerJson
from tokcensus.parse.values import is_markup
from tokcensus.parse.vocabulary import Vocabulary
from tokcensus.profiles.loader import current_loaders
from tokcensus.profiles.predicted_loads import PredictedLoads

_PRINTABLE = "".join(map(chr, range(33, 127)))
_SAMPLED_PIECES = 500
_CAPITAL = re.compile("[A-Z]")
_LATIN_LETTERS = map(chr, [*range(0xC0, 0x250), *range(0x1E00, 0x1F00)])
_ACCENTED = re.compile(f"[{''.join(c for c in _LATIN_LETTERS if unicodedata.normalize('NFD', c) != c)}]")


class SpellingFacts(msgspec.Struct, kw_only=True):
    """What the vocabulary spells"""

    unspelled_ascii: str | None = None
    """The printable ASCII characters that no piece, byte or added token stands for"""
    folds_case: bool | None = None
    """Text is turned to lower case before it is split"""
    declared_folding: bool | None = None
    """What `do_lower_case` or a BertNormalizer says, whether or not that has any effect; null if unset"""
    cased_piece_percent: int | None = None
    """The share of pieces with a letter from A to Z, in an even sample that leaves out tags and bytes"""
    strips_accents: bool | None = None
    """Accents are taken off the letters before the text is split"""
    accented_piece_percent: int | None = None
    """The share of pieces with an accented Latin letter, in the same sample; 0 for a byte-level vocabulary"""
    unwritten_space_mark: str | None = None
    """`Ġ` or `▁`, if a tenth of the pieces start with it and no step writes it for a space; else empty"""
    drop_byte_fallback: list[str] | None = None
    """The current releases that build a model with no byte fallback, though the files have byte pieces"""


def spelling_facts(predicted: PredictedLoads, splitting: Splitting | None) -> SpellingFacts:
    if splitting is None:
        return SpellingFacts(drop_byte_fallback=_drop_byte_fallback(predicted))
    base = predicted.layout.base
    may_fold_case = not (splitting.folds_case or splitting.knows_case_folding)
    return SpellingFacts(
        unspelled_ascii=_unspelled(predicted, base, splitting, may_fold_case) if base else None,
        folds_case=splitting.folds_case,
        declared_folding=splitting.declared_folding,
        cased_piece_percent=_percent(base, _CAPITAL) if base else None,
        strips_accents=splitting.strips_accents,
        accented_piece_percent=0 if splitting.is_byte_level else _percent(base, _ACCENTED) if base else None,
        unwritten_space_mark=_unwritten_space_mark(base, splitting),
        drop_byte_fallback=_drop_byte_fallback(predicted),
    )


def _drop_byte_fallback(predicted: PredictedLoads) -> list[str] | None:
    json_file = predicted.parsed.tokenizer_json
    releases: list[str] = []
    for loader in current_loaders(predicted.loaders):
        if names.TOKENIZER_JSON in loader.source.files:
            has_byte_pieces = _has_byte_pieces(json_file, predicted.layout.base)
            is_on_in_file = bool(json_file and json_file.has_byte_fallback)
        else:
            spec = loader.sentencepiece_spec
            has_byte_pieces = is_on_in_file = spec is not None and spec.switches["byte_fallback"]
        if has_byte_pieces is None:
            return releases or None
        if has_byte_pieces and loader.source.outcome == "works" and (recorded := loader.source.recorded):
            if loader.choice.doubt:
                return releases or None
            if not (is_on_in_file if recorded.byte_fallback is None else recorded.byte_fallback):
                releases.append(loader.profile.release)
    return releases


def _has_byte_pieces(json_file: TokenizerJson | None, base: Vocabulary | None) -> bool | None:
    if json_file is None or json_file.has_byte_fallback:
        return json_file is not None
    if json_file.is_byte_level or json_file.model_type not in ("BPE", "Unigram"):
        return False
    return None if base is None else all(f"<0x{byte:02X}>" in base.ids for byte in range(0x80, 0xC0))


def _unwritten_space_mark(base: Vocabulary | None, splitting: Splitting) -> str | None:
    if splitting.marks_spaces or splitting.is_word_piece:
        return ""
    if base is None:
        return None
    return next((mark for mark in SPACE_MARKS if _percent(base, re.compile(f"^{mark}.")) >= 10), "")


def _unspelled(predicted: PredictedLoads, base: Vocabulary, splitting: Splitting, may_fold_case: bool) -> str:
    if predicted.loader.source.kind in ("WordLevel", "word"):  # these spell nothing letter by letter
        return ""
    pieces, added, json_file = base.ids, predicted.layout.added, predicted.parsed.tokenizer_json
    has_bytes = json_file is None or json_file.has_byte_fallback is not False
    needs_inner_form = splitting.is_word_piece and "##a" in pieces

    def is_spelled(character: str) -> bool:
        if character in added or (has_bytes and f"<0x{ord(character):02X}>" in pieces):
            return True
        if needs_inner_form and character.isalnum() and f"##{character}" not in pieces:
            return False
        return _is_piece(character, pieces)

    # Where a vocabulary has no capitals, the class's own code may well fold case.
    skipped = (
        string.ascii_uppercase if may_fold_case and pieces.keys().isdisjoint(string.ascii_uppercase) else ""
    )
    normalized = ((c, splitting.normalize(c).strip("▁ ")) for c in _PRINTABLE if c not in skipped)
    return "".join(c for c, text in normalized if not (text and all(map(is_spelled, text))))


def _is_piece(character: str, pieces: Container[str]) -> bool:
    """Some byte-pair vocabularies mark whether a piece ends its word."""
    return character in pieces or f"{character}</w>" in pieces or f"{character}@@" in pieces


def _percent(base: Vocabulary, letter: re.Pattern[str]) -> int:
    sample = base.pieces[:: max(len(base.pieces) // _SAMPLED_PIECES, 1)]
    count = sum(not is_markup(piece) for piece in filter(letter.search, sample))
    return 100 * count // max(len(sample), 1)
