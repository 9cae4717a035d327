"""Mends what copying a file from a web page, or saving it on Windows, does to JSON."""

import re

from tokcensus.files.json_text import JsonObject, OverLimitError, UnreadableError, load_object
from tokcensus.files.text import decode

_JSON_START = re.compile(r'^[ \t]*(1\s*)?\{\s*(?:\d+\s*)?["}]', re.MULTILINE)
_JSON_MEMBER = re.compile(r'"\s*:|^[ \t]*+\[[ \t]*$', re.MULTILINE)
_LEXEME = re.compile(r'"(?:[^"\\]|\\.)*+"?|-?\d[\d.eE+-]*|\s+|.', re.DOTALL)
_PAGE_INDENT = re.compile(r"^[ \u00a0]+", re.MULTILINE)


def load_repaired(data: bytes, *, allow_nan: bool = True) -> tuple[JsonObject, list[str]]:
    """The document, and the damage that had to be undone to read it."""
    try:
        return load_object(data, allow_nan=allow_nan), []
    except UnreadableError as error:
        if isinstance(error, OverLimitError):
            raise
        text, repairs = mend(data)
        if not repairs:
            raise
    return load_object(text.encode("utf-8", "surrogatepass"), allow_nan=allow_nan), repairs


def mend(data: bytes) -> tuple[str, list[str]]:
    """The text with the damage undone, and a note for each kind of damage."""
    try:
        text, encoding = decode(data)
    except UnicodeDecodeError as error:
        raise UnreadableError(f"it is not UTF-8 or UTF-16 text (byte {error.start})") from None
    text, repairs = re.sub(r"\r\n?", "\n", text), []
    if encoding != "utf-8":
        repairs.append("a byte-order mark" if encoding == "utf-8-sig" else f"{encoding[:6].upper()} encoding")
    if "\u00a0" in text and (spaced := _PAGE_INDENT.sub(lambda indent: " " * len(indent[0]), text)) != text:
        text = spaced
        repairs.append("no-break spaces as indentation")

    start = _JSON_START.search(text)
    # Members above the start mean that it is an inner object of a damaged file, not the document.
    if start is None or _JSON_MEMBER.search(text, 0, start.start()):
        return text, repairs
    if text[: start.start()].strip():
        repairs.append("page text above the JSON")
        text = text[start.start() :]
    if start[1]:
        repairs.append("line numbers fused into the text")
        text = _without_line_numbers(text)
    body, brace, footer = text.rpartition("}")
    if brace and footer.strip() and not re.search(r'["{\[\]]|^\s*,', footer):
        repairs.append("page text below the JSON")
        text = body + brace
    return text, repairs


def _without_line_numbers(text: str) -> str:
    """Line numbers count up from 1, which tells `512` + `58` from the value 51258."""
    lexemes = _LEXEME.findall(text)
    kept: list[str] = []
    line = 1
    value_expected = False
    for lexeme, following in zip(lexemes, [*lexemes[1:], ""], strict=True):
        number = str(line)
        if lexeme.isspace():
            kept.append(lexeme)
        elif not lexeme.lstrip("-")[:1].isdigit():
            kept.append(lexeme)
            value_expected = lexeme == ":"
        elif not value_expected and lexeme == number and following != ",":
            kept.append("\n")
            line += 1
            value_expected = True
        else:
            ends_the_line = following != "," and not following.startswith("\n")
            if ends_the_line and lexeme != number and lexeme.endswith(number):
                lexeme = lexeme.removesuffix(number) + "\n"
                line += 1
            kept.append(lexeme)
            value_expected = False
    return "".join(kept)
