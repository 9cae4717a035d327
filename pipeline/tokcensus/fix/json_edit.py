"""Changes values in a JSON text, and leaves the rest of it as it was written."""

import json
import re
from typing import Any, NamedTuple

from tokcensus.files.json_text import JsonObject

_SPACE = re.compile(r"[ \t\r\n]*")
_FIRST_INDENT = re.compile(r"\{[ \t]*(\r?\n)([ \t]*)")
_DECODER = json.JSONDecoder()
# As transformers saves its files.
_NEW_FILE = '{\n  "": null\n}\n'


class _Style(NamedTuple):
    # Both are empty for a document on one line.
    line_end: str
    indent: str
    colon: str
    escapes: bool


class _Member(NamedTuple):
    # With its colon; empty in a list.
    key_text: str
    value_text: str
    value: Any


def rewritten(text: str | None, document: JsonObject) -> str:
    """`document` in the layout of `text`. Members that are unchanged keep their spelling."""
    text = text or _NEW_FILE
    start = _after_space(text, 0)
    old, end = _DECODER.raw_decode(text, start)
    layout = _FIRST_INDENT.match(text if old else _NEW_FILE, start if old else 0)
    line_end, indent = layout.groups() if layout else ("", "")
    colon = ": " if layout or '": ' in text[:1000] else ":"
    style = _Style(line_end, indent, colon, escapes=text.isascii() and "\\u" in text)
    return text[:start] + _spliced(_Member("", text[start:end], old), document, style, 0) + text[end:]


def is_same(first: object, second: object) -> bool:
    """Unlike ==, this tells 512 from 512.0 and 1 from true, and takes NaN for itself."""
    return first is second or json.dumps(first) == json.dumps(second)


def _spliced(old: _Member | None, new: Any, style: _Style, depth: int) -> str:
    if old and is_same(old.value, new):
        return old.value_text
    if not (new and isinstance(new, dict | list)):
        return json.dumps(new, ensure_ascii=style.escapes)
    members = _members(old.value_text) if old and type(old.value) is type(new) else {}
    texts = []
    for key, value in new.items() if isinstance(new, dict) else enumerate(new):
        member = members.get(key)
        key_text = json.dumps(key, ensure_ascii=style.escapes) + style.colon if isinstance(key, str) else ""
        texts.append((member.key_text if member else key_text) + _spliced(member, value, style, depth + 1))
    inner, outer = (style.line_end + style.indent * level for level in (depth + 1, depth))
    comma = "," + (inner or style.colon.removeprefix(":"))
    opener, closer = "{}" if isinstance(new, dict) else "[]"
    return opener + inner + comma.join(texts) + outer + closer


def _members(text: str) -> dict[str | int, _Member]:
    """Those of an object by key, or those of a list by position."""
    members: dict[str | int, _Member] = {}
    at = _after_space(text, 1)
    while at < len(text) - 1:
        key, start = len(members), at
        if text.startswith("{"):
            key, key_end = _DECODER.raw_decode(text, at)
            start = _after_space(text, _after_space(text, key_end) + 1)
        value, end = _DECODER.raw_decode(text, start)
        members[key] = _Member(text[at:start], text[start:end], value)
        at = _after_space(text, _after_space(text, end) + 1)
    return members


def _after_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position
