"""Shows what a repair does to each file."""

import difflib
import json
from contextlib import suppress
from typing import Any

from tokcensus.escaping import shortened
from tokcensus.files.text import decode
from tokcensus.parse.values import json_digest

_MOST_LINES = 150
_LONGEST_LINE = 200
# Past these, a file is shown in outline: with a count and a hash in place of each long table.
_MOST_FILE_LINES = 20_000
_MOST_ENTRIES = 2_000
_MOST_ENTRIES_IF_NEW = 10


def file_diff(name: str, old: bytes | None, new: bytes) -> list[str]:
    """A unified diff for reading. A long one is cut, and says so."""
    texts = [decode(data, "replace")[0].replace("\r\n", "\n") for data in (old or b"", new)]
    notes = []
    if any(map(_is_unwieldy, texts)) or (old is None and texts[1].count("\n") > _MOST_LINES):
        texts = [_outline(text, _MOST_ENTRIES if old else _MOST_ENTRIES_IF_NEW) for text in texts]
        notes.append("(in outline, so the line numbers may not be the file's)")
    before, after = (text.removesuffix("\n").split("\n") if text else [] for text in texts)
    labels = "/dev/null" if old is None else f"a/{name}", f"b/{name}"
    lines = list(difflib.unified_diff(before, after, *labels, lineterm=""))
    if not lines:
        return [f"--- {labels[0]}", f"+++ {labels[1]}", "(the same text, saved as plain UTF-8)"]
    notes += [f"(and {len(lines) - _MOST_LINES:,} more lines)"] * (len(lines) > _MOST_LINES)
    return [*(shortened(line, _LONGEST_LINE) for line in lines[:_MOST_LINES]), *notes]


def _is_unwieldy(text: str) -> bool:
    """A vocabulary, or a long document on one line."""
    line_ends = text.strip().count("\n")
    return line_ends > _MOST_FILE_LINES or (line_ends == 0 and len(text) > _LONGEST_LINE)


def _outline(text: str, most_entries: int) -> str:
    def outlined(value: Any) -> Any:
        if isinstance(value, dict | list) and len(value) > most_entries:
            return f"{len(value):,} entries, hash {json_digest(value)[:8]}"
        if isinstance(value, dict):
            return {key: outlined(inner) for key, inner in value.items()}
        return list(map(outlined, value)) if isinstance(value, list) else value

    with suppress(ValueError, RecursionError, AttributeError):
        members = {key: outlined(value) for key, value in json.loads(text).items()}
        return json.dumps(members, indent=2, ensure_ascii=False)
    return text
