"""Reads the field names of a sample label, for `search --like`."""

import json
from collections.abc import Iterator
from pathlib import Path

from tokcensus.errors import TokcensusError
from tokcensus.escaping import storable
from tokcensus.files.json_text import UnreadableError, refuse_lfs_pointer
from tokcensus.files.limits import size_refusal
from tokcensus.files.repair import mend

# Donut datasets wrap the label itself in these.
_WRAPPERS = ("ground_truth", "gt_parse", "gt_parses")


def label_fields(path: Path) -> list[str]:
    """The keys, at any depth, of a JSON label, a list of labels or the first line of a metadata.jsonl."""
    try:
        if refusal := size_refusal(path.stat().st_size):
            raise UnreadableError(refusal)
        fields = list(_keys(_first_value(path.read_bytes())))
    except OSError as error:
        raise TokcensusError(f"cannot read {path}: {error.strerror}") from None
    except UnreadableError as error:
        raise TokcensusError(f"cannot use {path}: {error}") from None
    except RecursionError:
        raise TokcensusError(f"cannot use {path}: it is nested too deeply") from None
    if not fields:
        raise TokcensusError(f"{path} has no keys to search for")
    return fields


def _first_value(data: bytes) -> object:
    refuse_lfs_pointer(data)
    text, _ = mend(data)
    if not text.strip():
        raise UnreadableError("it is empty")
    try:
        return json.JSONDecoder().raw_decode(text, len(text) - len(text.lstrip()))[0]
    except ValueError as error:
        raise UnreadableError(f"it is not valid JSON ({error})") from None


def _keys(value: object) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _keys(item)
    elif isinstance(value, dict):
        if wrapper := next((key for key in _WRAPPERS if key in value), None):
            inner = value[wrapper]
            yield from _keys(_first_value(storable(inner).encode()) if isinstance(inner, str) else inner)
            return
        for key, item in value.items():
            yield key
            yield from _keys(item)
