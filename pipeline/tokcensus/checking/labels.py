"""Reads the keys of a user's labels, for `search --like` and `check --like`."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tokcensus.checking.result import LabelCoverage, MissingKey
from tokcensus.errors import TokcensusError
from tokcensus.escaping import storable
from tokcensus.files.json_text import UnreadableError, refuse_lfs_pointer
from tokcensus.files.limits import size_refusal
from tokcensus.files.repair import mend

# Donut datasets wrap the label itself in these.
_WRAPPERS = ("ground_truth", "gt_parse", "gt_parses")
# A row of a metadata.jsonl names its image by this.
_IMAGE_KEY = "file_name"
# Donut writes a label that has only this key as plain text, with no tags.
_PLAIN_TEXT = "text_sequence"
_MOST_BAD_LINES = 100
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*["}]')
_NOT_SPACE = re.compile(r"[^\s\ufeff]")


class Labels(NamedTuple):
    total: int
    # For each key, in the order in which they come up: how many labels have it.
    keys: Counter[str]
    # The numbers of the lines that could not be read.
    bad_lines: list[int]

    @property
    def note(self) -> str | None:
        numbers = ", ".join(map(str, sorted(set(self.bad_lines))[:10]))
        return (
            f"labels on these lines are empty or not valid JSON, and were left out: {numbers}"
            if numbers
            else None
        )


def read_labels(path: Path) -> Labels:
    """The keys, at any depth, of a JSON label, a list of labels or all the lines of a metadata.jsonl."""
    labels = Labels(0, Counter(), [])
    try:
        if refusal := size_refusal(path.stat().st_size):
            raise UnreadableError(refusal)
        for keys in _keys_by_label(_text(path.read_bytes()), labels.bad_lines):
            labels.keys.update(dict.fromkeys(map(storable, keys), 1))
            labels = labels._replace(total=labels.total + 1)
    except OSError as error:
        raise TokcensusError(f"cannot read {path}: {error.strerror}") from None
    except UnreadableError as error:
        raise TokcensusError(f"cannot use {path}: {error}") from None
    except RecursionError:
        raise TokcensusError(f"cannot use {path}: it is nested too deeply") from None
    if not labels.keys:
        raise TokcensusError(
            "; ".join(filter(None, (f"{path} has no keys that would become tags", labels.note)))
        )
    return labels


def coverage(labels: Labels, fields: list[str]) -> LabelCoverage:
    """Finds the keys that have no tags. Donut matches a key letter by letter."""
    held, alike = set(fields), {_plain(field): field for field in fields}
    missing = [
        MissingKey(key, count, alike.get(_plain(key)))
        for key, count in labels.keys.most_common()
        if key not in held
    ]
    return LabelCoverage(labels.total, len(labels.keys), missing, labels.bad_lines)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _text(data: bytes) -> str:
    refuse_lfs_pointer(data)
    text, _ = mend(data)
    if not text.strip():
        raise UnreadableError("it is empty")
    return text


def _keys_by_label(text: str, bad_lines: list[int]) -> Iterator[list[str]]:
    """Gives each label's keys. A bad line or label is noted in `bad_lines` and passed over."""
    decoder, at = json.JSONDecoder(), 0

    def note(start: int, error: ValueError) -> None:
        if len(bad_lines) == _MOST_BAD_LINES:
            raise UnreadableError(
                f"over {_MOST_BAD_LINES} of its labels are empty or not valid JSON ({error})"
            )
        bad_lines.append(text.count("\n", 0, start) + 1)

    while found := _NOT_SPACE.search(text, at):
        try:
            value, at = decoder.raw_decode(text, found.start())
        except ValueError as error:
            line_end = text.find("\n", found.start()) + 1 or len(text)
            is_json_lines = getattr(error, "pos", 0) <= line_end and text.startswith("{", line_end)
            if at == 0 and not is_json_lines:
                raise UnreadableError(f"it is not valid JSON ({error})") from None
            note(found.start(), error)
            value, at = [], line_end
        for row in value if isinstance(value, list) else [value]:
            try:
                yield list(_row_keys(row))
            except ValueError as error:
                note(found.start(), error)


def _row_keys(row: object) -> Iterator[str]:
    if isinstance(row, dict) and row.keys().isdisjoint(_WRAPPERS):
        # Its label is JSON in a string, in a column of any name; or else it is the columns themselves.
        texts = [value for value in row.values() if isinstance(value, str) and _JSON_START.match(value)]
        row = list(map(json.loads, texts)) or {key: value for key, value in row.items() if key != _IMAGE_KEY}
    return _keys(row)


def _keys(value: object) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _keys(item)
    elif isinstance(value, dict) and list(value) != [_PLAIN_TEXT]:
        if wrapper := next((key for key in _WRAPPERS if key in value), None):
            inner = value[wrapper]
            yield from _keys(json.loads(inner) if isinstance(inner, str) else inner)
            return
        for key, item in value.items():
            yield key
            yield from _keys(item)
