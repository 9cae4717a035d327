"""Finds the merges, in merges.txt or tokenizer.json, from which no byte-pair model can be built."""

from itertools import chain, repeat
from operator import concat, contains
from typing import Any, Literal

import msgspec

from tokcensus.escaping import shortened
from tokcensus.parse.vocabulary import Vocabulary

LinePlace = Literal["first", "middle", "last"]


class BadMerge(msgspec.Struct, frozen=True):
    line: int
    # Some loaders skip the first line unseen, and a last one that has no line end.
    place: LinePlace
    text: str
    # For a proper pair: its piece, or the two joined, that the vocabulary lacks.
    missing_piece: str | None


def bad_merges(lines: list[str], vocabulary: Vocabulary | None) -> list[BadMerge]:
    """Of the lines of merges.txt: the first of each kind at each place."""
    found: dict[tuple[LinePlace, bool], BadMerge] = {}
    ids = vocabulary.ids if vocabulary and lines else None
    is_middle_sound = ids is not None and len(lines) > 2 and _are_all_sound(lines[1:-1], ids)
    for number, text in [(1, lines[0]), (len(lines), lines[-1])] if is_middle_sound else enumerate(lines, 1):
        pair = text.split(" ")
        is_pair = len(pair) == 2
        if is_pair and (ids is None or (pair[0] in ids and pair[1] in ids and pair[0] + pair[1] in ids)):
            continue
        place: LinePlace = "first" if number == 1 else "last" if number == len(lines) else "middle"
        if _is_header(text) if place == "first" else (place == "last" and not text):
            continue
        missing = next(p for p in (*pair, "".join(pair)) if p not in (ids or ())) if is_pair else None
        bad = BadMerge(number, place, shortened(text, 60), missing and shortened(missing, 60))
        found.setdefault((place, is_pair), bad)
    return list(found.values())


def first_bad_merge(merges: list[Any], vocabulary: Vocabulary, subword_prefix: str) -> int | None:
    """Of the merges of tokenizer.json: the index of the first that the `tokenizers` library refuses."""
    if not merges or (not subword_prefix and _are_all_sound(merges, vocabulary.ids)):
        return None
    # The library cuts as many bytes off the second piece, whatever they are.
    ids, cut = vocabulary.ids, len(subword_prefix.encode())
    for index, merge in enumerate(merges):
        match merge.split(" ") if isinstance(merge, str) else merge:
            case [str(first), str(second)]:
                rest = second.encode(errors="replace")[cut:].decode(errors="replace") if cut else second
                if first in ids and second in ids and first + rest in ids:
                    continue
        if not _is_header(merge):
            return index
    return None


def _is_header(merge: object) -> bool:
    """A line that the `tokenizers` library skips, in merges.txt and among the merges of tokenizer.json."""
    return isinstance(merge, str) and merge.startswith("#version")


def _are_all_sound(merges: list[Any], ids: dict[str, int]) -> bool:
    """Clears the usual file with no loop in Python. False only means that each merge must be looked at."""
    kinds = set(map(type, merges))
    if kinds == {tuple}:  # these were decoded as pairs of strings
        pieces = list(chain.from_iterable(merges))
    elif kinds == {str} and all(map(contains, merges, repeat(" "))):
        pieces = " ".join(merges).split(" ")
    else:
        return False
    known, merged = set(ids), map(concat, pieces[::2], pieces[1::2])
    return len(pieces) == 2 * len(merges) and known.issuperset(pieces) and known.issuperset(merged)
