"""Reads what the first bytes of a JSON object hold."""

import contextlib
from collections.abc import Iterator
from typing import Any

from tokcensus.files.json_text import JsonObject, refuse_costly_json

# The least that a crawl reads of each end of a tokenizer.json.
HEAD_BYTES = 32 * 1024
TAIL_BYTES = 16 * 1024


def leading_members(head: bytes) -> JsonObject:
    """The members that lie wholly inside it."""
    return dict(_until_cut("kvitems", head, ""))


def leading_texts(head: bytes, key: str) -> list[tuple[str, str]]:
    """The path and value of each string under this key, at any depth, even in a member that is cut off."""
    events = _until_cut("parse", head)
    return [(path, value) for path, kind, value in events if kind == "string" and path.endswith(f".{key}")]


def model_opening(head: bytes) -> JsonObject | None:
    """The settings of a tokenizer.json's model that stand before its vocabulary, if the head gets there."""
    settings: JsonObject = {}
    for path, kind, value in _until_cut("parse", head):
        if path == "model.vocab":
            return settings
        if path.startswith("model.") and kind in ("string", "number", "boolean", "null"):
            settings[path.removeprefix("model.")] = value
    return None


def _until_cut(reader: str, head: bytes, *arguments: str) -> Iterator[Any]:
    import ijson  # a local check never needs it

    refuse_costly_json(head)
    with contextlib.suppress(ijson.JSONError, UnicodeError):
        yield from getattr(ijson, reader)(head, *arguments, use_float=True)
