"""Reads the file of texts that a user gives to `verify` or `fix`."""

import csv
import io
import json
from pathlib import Path

from tokcensus.errors import TokcensusError
from tokcensus.escaping import shortened, storable
from tokcensus.files.json_text import UnreadableError, refuse_lfs_pointer
from tokcensus.files.text import decode

_COLUMN = "text"


def read_texts(path: Path) -> list[str]:
    """Reads a table, JSON or JSON Lines, by the file's ending; or else one text a line."""
    try:
        refuse_lfs_pointer(data := path.expanduser().read_bytes())
        content, _ = decode(data)
        if "\0" in content:
            raise UnreadableError("it is binary, not text")
        content = content.replace("\r\n", "\n").replace("\r", "\n")
        texts = _READERS.get(path.suffix.lower(), _from_lines)(content)
    except OSError as error:
        raise TokcensusError(f"cannot read the texts file {path}: {error.strerror}") from None
    except UnicodeError:
        raise TokcensusError(f"cannot read the texts file {path}: it is not UTF-8 or UTF-16 text") from None
    except UnreadableError as error:
        raise TokcensusError(f"cannot read the texts file {path}: {error}") from None
    if not texts:
        raise TokcensusError(f"the texts file {path} is empty")
    return list(dict.fromkeys(map(storable, texts)))


def _from_lines(content: str) -> list[str]:
    return list(filter(None, content.split("\n")))


def _from_json(content: str) -> list[str]:
    entries = _parsed(content, first_line=1)
    if not isinstance(entries, list):
        raise UnreadableError(f'it must list strings, or objects that have a "{_COLUMN}"')
    return [_text_of(entry, f"entry {number}") for number, entry in enumerate(entries, 1)]


def _from_json_lines(content: str) -> list[str]:
    lines = ((number, line) for number, line in enumerate(content.split("\n"), 1) if line.strip())
    return [_text_of(_parsed(line, number), f"line {number}") for number, line in lines]


def _parsed(text: str, first_line: int) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line, cause = first_line + getattr(error, "lineno", 1) - 1, getattr(error, "msg", error)
        raise UnreadableError(f"line {line} is not valid JSON ({cause})") from None


def _text_of(entry: object, place: str) -> str:
    if not isinstance(text := entry.get(_COLUMN) if isinstance(entry, dict) else entry, str):
        raise UnreadableError(
            f'it must list strings, or objects that have a "{_COLUMN}", and {place} is neither'
        )
    return text


def _from_table(content: str) -> list[str]:
    """Reads the column `text`.

    The header that has the column settles the delimiter. A spreadsheet may put a title above it.
    """
    csv.field_size_limit(max(len(content), csv.field_size_limit()))
    lines = io.StringIO(content).readlines()
    for start, line in enumerate(lines[:5]):
        headers = {
            mark: [cell.strip().lower() for cell in next(csv.reader([line], delimiter=mark))]
            for mark in ",;\t|"
        }
        if delimiter := next((mark for mark, header in headers.items() if _COLUMN in header), None):
            return _column(lines, start, delimiter, headers[delimiter])
        if any(len(list(filter(None, header))) > 1 for header in headers.values()) and not line.startswith(
            "sep="
        ):
            break  # that was the header, and a later cell that says "text" is a value
    if not content.strip():
        return []
    raise UnreadableError(
        f"it has no column named {_COLUMN}; it begins with {shortened(lines[0].strip(), 80)!r}. "
        "Name the column so, or save one text a line as .txt"
    )


def _column(lines: list[str], start: int, delimiter: str, header: list[str]) -> list[str]:
    rows = csv.reader(lines[start + 1 :], delimiter=delimiter, strict=True)
    at = header.index(_COLUMN)
    texts = []
    try:
        for row in rows:
            if len(header) > 1 and any(row[len(header) :]):
                raise csv.Error("it has more cells than the header")
            # With one column there is nothing to part, so a comma belongs to the text.
            texts += [delimiter.join(row)] if len(header) == 1 else row[at : at + 1]
    except csv.Error as error:
        line = start + 1 + rows.line_num
        raise UnreadableError(f"line {line} is not a row of the table ({error}); check its quotes") from None
    return list(filter(None, texts))


_READERS = {
    ".csv": _from_table,
    ".tsv": _from_table,
    ".json": _from_json,
    ".jsonl": _from_json_lines,
    ".ndjson": _from_json_lines,
}
