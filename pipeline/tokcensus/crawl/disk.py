"""Reads one local file, within the limit on its size."""

from collections.abc import Callable
from pathlib import Path

from tokcensus.files.json_text import OverLimitError
from tokcensus.files.limits import max_bytes, size_refusal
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
