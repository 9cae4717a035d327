"""Reads the file of texts that a user gives to `verify` or `fix`."""

import csv
import io
import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tokcensus.errors import TokcensusError
from tokcensus.escaping import shortened, storable
from tokcensus.files.json_text import UnreadableError, refuse_lfs_pointer
from tokcensus.files.text import decode

_COLUMN = "text"


class TextRecord(NamedTuple):
    # In a JSON list, its place in that.
    line: int
    text: str
    # The whole record, or None if it is a bare text.
    fields: dict[str, object] | None = None


def distinct_texts(records: Iterable[TextRecord]) -> list[str]:
    return list(dict.fromkeys(record.text for record in records))


def read_texts(path: Path) -> list[TextRecord]:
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
    return [record._replace(text=storable(record.text)) for record in texts]


def _from_lines(content: str) -> list[TextRecord]:
    return [TextRecord(number, line) for number, line in enumerate(content.split("\n"), 1) if line]


def _from_json(content: str) -> list[TextRecord]:
    entries = _parsed(content, first_line=1)
    if not isinstance(entries, list):
        raise UnreadableError(f'it must list strings, or objects that have a "{_COLUMN}"')
    return [_record_of(entry, "entry", number) for number, entry in enumerate(entries, 1)]


def _from_json_lines(content: str) -> list[TextRecord]:
    lines = ((number, line) for number, line in enumerate(content.split("\n"), 1) if line.strip())
    return [_record_of(_parsed(line, number), "line", number) for number, line in lines]


def _parsed(text: str, first_line: int) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line, cause = first_line + getattr(error, "lineno", 1) - 1, getattr(error, "msg", error)
        raise UnreadableError(f"line {line} is not valid JSON ({cause})") from None


def _record_of(entry: object, unit: str, number: int) -> TextRecord:
    if not isinstance(text := entry.get(_COLUMN) if isinstance(entry, dict) else entry, str):
        raise UnreadableError(
            f'it must list strings, or objects that have a "{_COLUMN}", and {unit} {number} is neither'
        )
    return TextRecord(number, text, entry if isinstance(entry, dict) else None)


def _from_table(content: str) -> list[TextRecord]:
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


def _column(lines: list[str], start: int, delimiter: str, header: list[str]) -> list[TextRecord]:
    rows = csv.reader(lines[start + 1 :], delimiter=delimiter, strict=True)
    at = header.index(_COLUMN)
    names, records, line = (
        _field_names(next(csv.reader([lines[start]], delimiter=delimiter)), at),
        [],
        start + 2,
    )
    try:
        for row in rows:
            if len(header) > 1 and any(row[len(header) :]):
                raise csv.Error("it has more cells than the header")
            # With one column there is nothing to part, so a comma belongs to the text.
            cells = [delimiter.join(row)] if len(header) == 1 else row
            if any(cells):
                fields: dict[str, object] = dict(zip(names, cells, strict=False))
                records.append(TextRecord(line, "".join(cells[at : at + 1]), fields))
            line = start + 2 + rows.line_num
    except csv.Error as error:
        line = start + 1 + rows.line_num
        raise UnreadableError(f"line {line} is not a row of the table ({error}); check its quotes") from None
    return records


def _field_names(header: list[str], text_column: int) -> list[str]:
    """A column that has no name, or that of another, is known by its number."""
    names = [_COLUMN if at == text_column else name.strip() for at, name in enumerate(header)]
    return [name if name and names.index(name) == at else f"column {at + 1}" for at, name in enumerate(names)]


_READERS = {
    ".csv": _from_table,
    ".tsv": _from_table,
    ".json": _from_json,
    ".jsonl": _from_json_lines,
    ".ndjson": _from_json_lines,
}
