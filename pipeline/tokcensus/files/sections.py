"""Cuts a tokenizer.json into the sections that fine-tunes share byte for byte with their base.

These are the `"model"` at its end, with the vocabulary, and the 310 KiB table of a SentencePiece normalizer.
A cut needs no parsing, and one in the wrong place does no harm: the sections still add up to the file.
"""

import re
from typing import NamedTuple

from tokcensus.files.records import digest

# A smaller file is not worth cutting.
MIN_CUT_BYTES = 64 * 1024
_MODEL = re.compile(rb'"model"(?<!\\"model")\s*:\s*\{')
_TABLE = re.compile(rb'"precompiled_charsmap"\s*:\s*"([^"]{256})')


class Section(NamedTuple):
    # What the bytes before it tell of it, so that a download can look for it among the held sections.
    hint: str
    data: bytes


def find_model(head: bytes, file_size: int) -> tuple[int, str] | None:
    """Where the model section starts, and its hint, which is its length."""
    match = _MODEL.search(head)
    return (match.start(), f"model-{file_size - match.start()}") if match else None


def find_table(head: bytes) -> tuple[int, str] | None:
    """Where the normalizer's table starts, and its hint, which is a hash of its first bytes."""
    match = _TABLE.search(head)
    return (match.start(1), f"table-{digest(match[1])}") if match else None


def split(data: bytes) -> list[Section]:
    """The file's sections in order; none if it is small or has no model."""
    if len(data) < MIN_CUT_BYTES or not (model := find_model(data, len(data))):
        return []
    head, last = data[: model[0]], Section(model[1], data[model[0] :])
    if not (table := find_table(head)):
        return [Section("head", head), last]
    start, hint = table
    stop = data.index(b'"', start)
    return [
        Section("head", head[:start]),
        Section(hint, head[start:stop]),
        Section("steps", head[stop:]),
        last,
    ]
