"""Reads local files, within the limits on their size."""

import os
from collections.abc import Callable
from pathlib import Path

from tokcensus.files import names
from tokcensus.files.json_text import OverLimitError
from tokcensus.files.limits import max_bytes, size_refusal
from tokcensus.files.model_index import class_in_index
from tokcensus.files.records import Blob, FileRef, whole_blob


def read_file(path: Path, name: str = "") -> bytes:
    if refusal := size_refusal(path.stat().st_size, max_bytes(name)):
        raise OverLimitError(refusal)
    return path.read_bytes()


def read_ref(name: str, path: Path, keep: Callable[[Blob], None]) -> FileRef:
    try:
        blob = whole_blob(read_file(path, name))
    except OverLimitError as error:
        return FileRef(name, refusal=str(error))
    keep(blob)
    return FileRef(name, blob.key)


def read_pipeline_class(folder: Path) -> str | None:
    if not os.path.lexists(path := folder.parent / names.MODEL_INDEX):
        return None
    try:
        index = read_file(path) if path.is_file() else None
    except (OSError, OverLimitError):
        index = None
    return class_in_index(index, folder.name)
