"""Reads a frame as a two-way table: either long, as from GROUP BY, or wide, as from a pivot."""

import math
from typing import NamedTuple

import polars as pl

from tokcensus.errors import TokcensusError
from tokcensus.report.formats import cell_text

_MOST_LABELS = 60
_SHAPES = (
    "plot takes a frame from `shares` or `query`, or a two-way table: "
    "two columns of labels and one of numbers, or one of labels and several of numbers"
)


class TwoWayTable(NamedTuple):
    rows: list[str]
    columns: list[str]
    # By the places of the row and the column. An empty cell is absent.
    cells: dict[tuple[int, int], float]
    # What the numbers are, if the frame says.
    measure: str
    title: str


def read_two_way_table(frame: pl.DataFrame) -> TwoWayTable:
    are_numbers = [dtype.is_numeric() for dtype in frame.dtypes]
    if frame.width < 3 or not all(are_numbers[2:]):
        raise TokcensusError(_SHAPES)
    first, second, third, *others = frame.columns
    # A long table may have numbers for labels, such as extra_ids. Its first column then repeats.
    if not others and (not are_numbers[1] or frame[first].is_duplicated().any()):
        entries, measure, title = frame.rows(), third, f"{third} by {first} and {second}"
    elif are_numbers[1]:
        entries = [
            (row[0], *cell) for row in frame.rows() for cell in zip(frame.columns[1:], row[1:], strict=True)
        ]
        measure, title = "", f"By {first}"
    else:
        raise TokcensusError(_SHAPES)
    rows, columns = (_places([entry[side] for entry in entries]) for side in (0, 1))
    if max(len(rows), len(columns)) > _MOST_LABELS:
        raise TokcensusError(
            f"the table has {len(rows):,} rows and {len(columns):,} columns; "
            f"a plot has room for {_MOST_LABELS} of each"
        )
    values = {(rows[_label(row)], columns[_label(column)]): value for row, column, value in entries}
    if len(values) < len(entries):
        raise TokcensusError("the frame has two numbers for one cell; group it by both labels first")
    cells = {
        place: float(value) for place, value in values.items() if value is not None and math.isfinite(value)
    }
    return TwoWayTable(list(rows), list(columns), cells, measure, title)


def _label(value: object) -> str:
    return "unknown" if value is None else cell_text(value)


def _places(values: list[object]) -> dict[str, int]:
    return {label: place for place, label in enumerate(dict.fromkeys(map(_label, values)))}
