"""Shows what a repair does to each file."""

import difflib
import json
from contextlib import suppress

from tokcensus.escaping import shortened
from tokcensus.files.text import decode

_MOST_LINES = 150
_LONGEST_LINE = 200
_CONTEXT = 3
# difflib takes minutes over two vocabularies.
_MOST_COMPARED_LINES = 20_000


def file_diff(name: str, old: bytes | None, new: bytes) -> list[str]:
    """A unified diff for reading. A long one is cut, and says so."""
    before, after = _lines(old or b""), _lines(new)
    header = [f"--- {'/dev/null' if old is None else f'a/{name}'}", f"+++ b/{name}"]
    if before == after:
        return [*header, "(the same text, saved as plain UTF-8)"]
    lines = _hunks(before, after)
    rest = [f"(and {len(lines) - _MOST_LINES:,} more lines)"] if len(lines) > _MOST_LINES else []
    return [*header, *(shortened(line, _LONGEST_LINE) for line in lines[:_MOST_LINES]), *rest]


def _lines(data: bytes) -> list[str]:
    """A document on one long line is laid out first, since a diff of that line would show nothing."""
    text, _ = decode(data, "replace")
    if len(text) > _LONGEST_LINE and "\n" not in text.strip():
        with suppress(ValueError, RecursionError):
            text = json.dumps(json.loads(text), indent=2, ensure_ascii=False)
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _hunks(before: list[str], after: list[str]) -> list[str]:
    start = max(_shared_length(before, after) - _CONTEXT, 0)
    tail = max(_shared_length(before[start:][::-1], after[start:][::-1]) - _CONTEXT, 0)
    old, new = (side[start : len(side) - tail] for side in (before, after))
    if min(len(old), len(new)) > _MOST_COMPARED_LINES:
        groups = [[("replace", 0, len(old), 0, len(new))]]
    else:
        groups = list(difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT))
    lines = []
    for group in groups:
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = group[0], group[-1]
        lines.append(f"@@ -{_span(start, old_start, old_end)} +{_span(start, new_start, new_end)} @@")
        for kind, old_from, old_to, new_from, new_to in group:
            lines += (("-", " ")[kind == "equal"] + line for line in old[old_from:old_to])
            lines += ("+" + line for line in new[new_from:new_to] if kind != "equal")
    return lines


def _shared_length(first: list[str], second: list[str]) -> int:
    unequal = (at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(unequal, min(len(first), len(second)))


def _span(offset: int, start: int, end: int) -> str:
    return f"{offset + start + (end > start)},{end - start}"
