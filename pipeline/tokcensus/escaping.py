"""Keeps strangers' text inert in a terminal, a spreadsheet and Markdown."""

import re

# Controls, line separators, direction overrides, zero-width spaces and lone surrogates.
_INVISIBLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff\ud800-\udfff]"
)
# An underscore between letters or digits is never emphasis, so names stay readable in the source.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|$~&#@]|(?<![^\W_])_|_(?![^\W_])|:(?=[/\w])|(?<=www)\.")


def escape_character(character: str) -> str:
    return character.encode("unicode_escape").decode("ascii")


def visible(text: str) -> str:
    """Spell out the characters that a terminal or a page would act on or hide."""
    return _INVISIBLE.sub(lambda match: escape_character(match.group()), text)


def visible_json(text: str) -> str:
    """`visible` for JSON on one line, which has no `\\x7f` form of escape."""
    return _INVISIBLE.sub(lambda match: f"\\u{ord(match.group()):04x}", text)


def storable(text: str) -> str:
    """JSON and file names may hold lone surrogates; Parquet may not."""
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode("utf-8")


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def spreadsheet_cell(text: str) -> str:
    text = visible(text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def markdown_text(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(lambda match: "\\" + match.group(), visible(text))
