"""Small typed values shared by the file readers."""

import json
import re
from collections.abc import Sized
from typing import NamedTuple

from tokcensus.escaping import shortened, storable
from tokcensus.files.json_text import OverLimitError, as_bool, as_int, as_text
from tokcensus.files.limits import MAX_ADDED_TOKENS
from tokcensus.files.records import digest

SENTINEL = re.compile(r"▁?<extra_id_(0|[1-9][0-9]{0,8})>")


class Token(NamedTuple):
    """A token as one file writes it."""

    content: str
    id: int | None = None
    is_special: bool | None = None
    is_normalized: bool | None = None


def sentinel_name(number: int) -> str:
    return f"<extra_id_{number}>"


def sentinel_number(token: str) -> int | None:
    match = SENTINEL.fullmatch(token)
    return int(match[1]) if match else None


def as_token(value: object, token_id: object = None) -> Token | None:
    """A token is saved as a string or as an object with `content`."""
    if isinstance(value, dict):
        content = as_text(value.get("content"))
        flags = as_bool(value.get("special")), as_bool(value.get("normalized"))
    else:
        content, flags = as_text(value), (None, None)
    return Token(content, as_int(token_id), *flags) if content else None


def refuse_too_many(tokens: Sized) -> None:
    if len(tokens) > MAX_ADDED_TOKENS:
        raise OverLimitError(f"{len(tokens):,} tokens is over the limit of {MAX_ADDED_TOKENS:,}")


def quoted(value: object) -> str:
    return shortened(storable(json.dumps(value, ensure_ascii=False)), 60)


def json_digest(document: object) -> str:
    """The same for any key order or whitespace. NaN and huge integers keep their spelling."""
    return digest(json.dumps(document, sort_keys=True))
