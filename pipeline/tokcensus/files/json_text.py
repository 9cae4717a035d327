"""Reads JSON as transformers does, within the limits."""

import contextlib
import json
from typing import Any, NoReturn

import msgspec

from tokcensus.escaping import storable
from tokcensus.files.limits import MAX_JSON_VALUES, MAX_NESTING

JsonObject = dict[str, Any]

LFS_POINTER_CAUSE = "it is a Git LFS pointer, not the file itself"
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_NOT_STRUCTURE = bytes(byte for byte in range(256) if byte not in b'"[]{}')
_ONE_KIND_OF_BRACKET = bytes.maketrans(b"{}", b"[]")


class UnreadableError(Exception):
    """The file is damaged; the text says how."""


class OverLimitError(UnreadableError):
    """The file is past a limit of ours, which says nothing about whether transformers reads it."""


def refuse_over(count: int, limit: int, noun: str) -> None:
    if count > limit:
        raise OverLimitError(f"{count:,} {noun} is over the limit of {limit:,}")


def is_lfs_pointer(data: bytes) -> bool:
    return data.startswith(_LFS_POINTER)


def refuse_lfs_pointer(data: bytes) -> None:
    if is_lfs_pointer(data):
        raise UnreadableError(LFS_POINTER_CAUSE)


def load_object(data: bytes, *, allow_nan: bool = True) -> JsonObject:
    refuse_lfs_pointer(data)
    if not data or data.isspace():
        raise UnreadableError("it is empty")
    if json.detect_encoding(data) != "utf-8":
        raise UnreadableError("it starts with a byte-order mark or is not UTF-8")
    refuse_costly_json(data)
    try:
        document = _decode(data, allow_nan)
    except UnicodeDecodeError as error:
        raise UnreadableError(f"it is not UTF-8 text (byte {error.start})") from None
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise UnreadableError(f"it is not valid JSON ({error})") from None
    if not isinstance(document, dict):
        raise UnreadableError("it is not a JSON object")
    return document


def refuse_costly_json(data: bytes) -> None:
    """Judges a document, or the start of one, before it is parsed into a hundred times its size."""
    refuse_many_values(data)
    _refuse_deep_nesting(data)


def refuse_many_values(data: bytes) -> None:
    if len(data) > MAX_JSON_VALUES:
        refuse_over(len(data) - len(data.translate(None, b"[{,:")), MAX_JSON_VALUES, "JSON values")


def as_int(value: object) -> int | None:
    """An integer that a 64-bit column holds with room for sums, else None."""
    return value if type(value) is int and abs(value) < 2**53 else None


def as_text(value: object) -> str | None:
    return storable(value) if isinstance(value, str) else None


def as_bool(value: object) -> bool | None:
    return value if isinstance(value, bool) else None


def as_object(value: object) -> JsonObject:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _decode(data: bytes, allow_nan: bool) -> Any:
    # msgspec is faster, but refuses what transformers takes: NaN, 1e999 and lone surrogates.
    with contextlib.suppress(ValueError):
        return msgspec.json.decode(data)
    return json.loads(data.decode("utf-8"), parse_constant=None if allow_nan else _refuse_constant)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not allowed here")


def _too_deep() -> OverLimitError:
    return OverLimitError(f"it is nested deeper than the limit of {MAX_NESTING} levels")


def _refuse_deep_nesting(data: bytes) -> None:
    # Whole-buffer operations only: walking a parsed 250,000-piece vocabulary costs more than parsing it.
    structure = (
        data.replace(b"\\\\", b"").replace(b'\\"', b"").translate(_ONE_KIND_OF_BRACKET, _NOT_STRUCTURE)
    )
    brackets = b"".join(structure.replace(b'""', b"").split(b'"')[::2])
    for _ in range(MAX_NESTING):
        if b"[]" not in brackets:
            break
        brackets = brackets.replace(b"[]", b"")
    if b"[]" in brackets or brackets.count(b"[") > MAX_NESTING:
        raise _too_deep()
