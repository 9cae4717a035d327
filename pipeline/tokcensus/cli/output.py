"""Prints results. Whatever a stranger wrote passes through `visible` or a JSON encoder on its way out."""

import json
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from tokcensus.cli.options import TableFormat
from tokcensus.escaping import shortened, visible
from tokcensus.report.formats import cell_text, write_csv


def say(text: str = "") -> None:
    print(visible(text))


def warn(text: str) -> None:
    print(visible(text), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(_plain(value), indent=2, default=str))


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[object]], form: TableFormat) -> None:
    if form is TableFormat.json:
        print_json([dict(zip(columns, row, strict=True)) for row in rows])
    elif form is TableFormat.csv:
        write_csv(sys.stdout, columns, rows)
    else:
        _print_table(columns, list(rows))


def print_records(records: Sequence[Mapping[str, object]], columns: Sequence[str], form: TableFormat) -> None:
    """JSON gets every key; a table or CSV gets `columns`."""
    if form is TableFormat.json:
        print_json(records)
    else:
        print_rows(columns, ([record[column] for column in columns] for record in records), form)


def _plain(value: object) -> object:
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Decimal):
        return float(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _print_table(columns: Sequence[str], rows: list[Sequence[object]]) -> None:
    """One line a row however wide, so that the output can be piped to grep or `less -S`."""
    from rich.cells import cell_len

    lines = [[visible(shortened(_table_text(value), 200)) for value in row] for row in [columns, *rows]]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    is_number = [any(type(row[index]) in (int, float) for row in rows[:50]) for index in range(len(columns))]
    for line in lines:
        padded = (
            (" " * (width - cell_len(cell)) + cell) if right else (cell + " " * (width - cell_len(cell)))
            for cell, width, right in zip(line, widths, is_number, strict=True)
        )
        print("  ".join(padded).rstrip())
    if not rows:
        print("(no rows)")


def _table_text(value: object) -> str:
    return ", ".join(map(cell_text, value)) if isinstance(value, list) else cell_text(value)
