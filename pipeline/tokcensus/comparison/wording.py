"""Shows a difference as a text with its two results."""

import json
import re
from collections.abc import Sequence

from tokcensus.comparison.results import Difference
from tokcensus.comparison.texts import USER_TEXTS
from tokcensus.escaping import shortened

WIDTH = 200
_TITLES = {
    "ids": "Other ids",
    "decoding": "Other decoded text",
    "pair": "Other ids or token types for a pair of texts",
    "special tokens": "Another special token",
    "chat": "Another chat",
}


def difference_title(difference: Difference) -> str:
    if difference.extent == "ties":
        return "A tie between two equally good splits"
    is_yours, is_ordinary = USER_TEXTS in difference.kinds, difference.extent == "ordinary text"
    return _TITLES[difference.aspect] + (
        " for your texts" if is_yours else " for ordinary text" * is_ordinary
    )


def cause_in_words(cause: str | None) -> str:
    """The part that tokenizer.json calls `model` would pass for the neural one."""
    return re.sub(r"\bmodel\b", "subword model", cause or "")


def main_differences(differences: Sequence[Difference]) -> list[Difference]:
    """Picks one difference for each aspect, and one for the user's own texts."""
    shown: dict[object, Difference] = {}
    for found in differences:
        shown.setdefault((found.aspect, USER_TEXTS in found.kinds), found)
    return list(shown.values())


def example(difference: Difference, labels: tuple[str, str] = ("before", "after")) -> list[str]:
    """Three lines: the text, and what came of it on each side."""
    old: Sequence[object] = difference.before
    new: Sequence[object] = difference.after
    if old == new:  # the tokens are the same, and their ids differ
        old, new = difference.before_ids or (), difference.after_ids or ()
    start = next((at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), None)
    # A long result is shown from just before the place where the two part.
    lead, whole = (20, 120) if isinstance(old, str) else (3, 16)
    skipped = max((min(len(old), len(new)) if start is None else start) - lead, 0)
    skipped = skipped if max(len(old), len(new)) > whole else 0
    shown = (("…" if skipped else "") + in_quotes(side[skipped:]) for side in (old, new))
    return [f"text    {in_quotes(difference.text)}", *map("{:<6}  {}".format, labels, shown)]


def in_quotes(value: object, width: int = WIDTH) -> str:
    return shortened(json.dumps(value, ensure_ascii=False), width)
