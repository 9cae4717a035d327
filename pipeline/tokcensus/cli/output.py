"""Prints results. Whatever a stranger wrote passes through `visible` or a JSON encoder on its way out."""

import json
import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import chain, islice

import msgspec

from tokcensus.cli.options import TableFormat, TextFormat
from tokcensus.escaping import shortened, visible
from tokcensus.printable import Printable, wrapped
from tokcensus.report.formats import cell_text, write_csv

_BATCH_ROWS = 5000


def say(text: str = "") -> None:
    print(visible(text))


def say_wrapped(lead: str, text: str, indent: int | None = None) -> None:
    for line in wrapped(lead, text, indent):
        say(line)


def print_result(result: Printable, form: TextFormat) -> None:
    print(_json_text(result) if form is TextFormat.json else result)


def warn(text: str) -> None:
    print(visible(text), file=sys.stderr)


def print_json(value: object) -> None:
    print(_json_text(value))


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[object]], form: TableFormat) -> None:
    """Prints rows as they come. An error in the first batch comes before any output."""
    rest = iter(rows)
    first = list(islice(rest, _BATCH_ROWS))
    if form is TableFormat.json:
        _print_json_list(dict(zip(columns, row, strict=True)) for row in chain(first, rest))
    elif form is TableFormat.csv:
        write_csv(sys.stdout, columns, chain(first, rest))
    else:
        _print_table(columns, first, rest)


def print_records(records: Sequence[Mapping[str, object]], columns: Sequence[str], form: TableFormat) -> None:
    """Prints every key as JSON, or `columns` as a table or CSV."""
    if form is TableFormat.json:
        print_json(records)
    else:
        print_rows(columns, ([record[column] for column in columns] for record in records), form)


def _print_json_list(items: Iterator[object]) -> None:
    """The same text as `print_json` gives for the whole list."""
    lead = "["
    while batch := list(islice(items, _BATCH_ROWS)):
        print(lead, _json_text(batch).removeprefix("[").removesuffix("\n]"), sep="", end="")
        lead = ","
    print("[]" if lead == "[" else "\n]")


def _json_text(value: object) -> str:
    return json.dumps(_plain(value), indent=2, default=str)


def _plain(value: object) -> object:
    if isinstance(value, msgspec.Struct):
        return msgspec.to_builtins(value)
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Decimal):
        return float(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _print_table(
    columns: Sequence[str], first: list[Sequence[object]], rest: Iterable[Sequence[object]]
) -> None:
    """Prints one line a row however wide, so that it can be piped to grep or `less -S`."""
    from rich.cells import cell_len

    lines = [_table_cells(row) for row in [columns, *first]]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    is_number = [any(type(row[index]) in (int, float) for row in first[:50]) for index in range(len(columns))]
    for line in chain(lines, map(_table_cells, rest)):
        padded = (
            (" " * (width - cell_len(cell)) + cell) if right else (cell + " " * (width - cell_len(cell)))
            for cell, width, right in zip(line, widths, is_number, strict=True)
        )
        print("  ".join(padded).rstrip())
    if not first:
        print("(no rows)")


def _table_cells(row: Sequence[object]) -> list[str]:
    return [visible(shortened(_table_text(value), 200)) for value in row]


def _table_text(value: object) -> str:
    return ", ".join(map(cell_text, value)) if isinstance(value, list) else cell_text(value)
