"""Small typed values shared by the file readers."""

import json
import re
from collections.abc import Collection
from typing import NamedTuple

import msgspec

from tokcensus.escaping import shortened, storable
from tokcensus.files.json_text import as_bool, as_int, as_text, refuse_over
from tokcensus.files.limits import MAX_ADDED_CHARACTERS, MAX_ADDED_TOKENS
from tokcensus.files.records import digest

SENTINEL = re.compile(r"▁?<extra_id_(0|[1-9][0-9]{0,8})>")
_MARKUP = re.compile(r"▁?(<.+>|\[.+\])", re.DOTALL)
# As the files name them, in the order of the fields of Token.
TOKEN_FLAGS = ("special", "normalized", "lstrip", "rstrip", "single_word")


class Token(NamedTuple):
    """A token as one file writes it."""

    content: str
    id: int | None = None
    is_special: bool | None = None
    is_normalized: bool | None = None
    strips_left: bool | None = None
    strips_right: bool | None = None
    is_single_word: bool | None = None


class Evidence(msgspec.Struct, frozen=True):
    """Where a fault lies, what stands there, and what should."""

    file: str | None
    key: str | None
    found: str | None
    expected: str | None


def sentinel_name(number: int) -> str:
    return f"<extra_id_{number}>"


def sentinel_number(token: str) -> int | None:
    match = SENTINEL.fullmatch(token)
    return int(match[1]) if match else None


def is_markup(token: str) -> bool:
    """It is written like <x> or [X], and so is no part of ordinary text."""
    return _MARKUP.match(token) is not None


def count_sentinels(tokens: list[Token] | None) -> int | None:
    """As T5's class counts them."""
    return None if tokens is None else sum("<extra_id_" in token.content for token in tokens)


def as_name(value: object) -> str | None:
    """A key, class or type, which is repeated in many rows and so must be short."""
    return storable(shortened(value, 200)) if isinstance(value, str) else None


def as_token(value: object, token_id: object = None) -> Token | None:
    """A token is saved as a string or as an object with `content`."""
    entry = value if isinstance(value, dict) else {"content": value}
    content, flags = as_text(entry.get("content")), map(as_bool, map(entry.get, TOKEN_FLAGS))
    return Token(content, as_int(token_id), *flags) if content else None


def refuse_too_many(entries: Collection[object]) -> None:
    refuse_over(len(entries), MAX_ADDED_TOKENS, "tokens")
    contents = (entry.get("content") if isinstance(entry, dict) else entry for entry in entries)
    characters = sum(len(content) for content in contents if isinstance(content, str))
    refuse_over(characters, MAX_ADDED_CHARACTERS, "characters in tokens")


def quoted(value: object) -> str:
    return storable(shortened(json.dumps(value, ensure_ascii=False), 60))


def json_digest(document: object) -> str:
    """The same for any key order or whitespace. NaN and huge integers keep their spelling."""
    return digest(json.dumps(document, sort_keys=True))


def content_digest(document: object) -> str:
    """Like `json_digest`, and several times faster on a large vocabulary."""
    try:
        return digest(document)
    except (OverflowError, UnicodeEncodeError, msgspec.EncodeError):
        return json_digest(document)
