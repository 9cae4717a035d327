"""Finds the lines of merges.txt from which no byte-pair model can be built."""

from typing import Literal

import msgspec

from tokcensus.escaping import shortened
from tokcensus.parse.vocabulary import Vocabulary

LoadFolder = Literal["first", "middle", "last"]


class BadMerge(msgspec.Struct, frozen=True):
    line: int
    # Some loaders skip the first line unseen, and a last one that has no line end.
    place: LoadFolder
    text: str
    # For a proper pair: its piece, or the two joined, that the vocabulary lacks.
    missing_piece: str | None


def is_header(merge: object) -> bool:
    """A line that the `tokenizers` library skips, in merges.txt and among the merges of tokenizer.json."""
    return isinstance(merge, str) and merge.startswith("#version")


def bad_merges(lines: list[str], vocabulary: Vocabulary | None) -> list[BadMerge]:
    """The first of each kind at each place."""
    found: dict[tuple[LoadFolder, bool], BadMerge] = {}
    ids = vocabulary.ids if vocabulary else None
    for number, text in enumerate(lines, 1):
        pair = text.split(" ")
        is_pair = len(pair) == 2
        if is_pair and (ids is None or (pair[0] in ids and pair[1] in ids and pair[0] + pair[1] in ids)):
            continue
        place: LoadFolder = "first" if number == 1 else "last" if number == len(lines) else "middle"
        if is_header(text) if place == "first" else (place == "last" and not text):
            continue
        missing = next(p for p in (*pair, "".join(pair)) if p not in (ids or ())) if is_pair else None
        bad = BadMerge(number, place, shortened(text, 60), missing and shortened(missing, 60))
        found.setdefault((place, is_pair), bad)
    return list(found.values())
