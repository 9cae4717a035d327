"""Numbers as words, and rows as CSV."""

import csv
import json
from collections.abc import Iterable, Sequence
from typing import TextIO

from tokcensus.escaping import spreadsheet_cell, visible_json

_NESTED = (list, tuple, dict)


def percent(share: float | None) -> str:
    """A share as a percentage, which is never rounded to all or to none."""
    if share is None:
        return "n/a"
    if share in (0, 1):
        return f"{share:.0%}"
    return "<0.1%" if share < 0.001 else ">99.9%" if share > 0.999 else f"{share:.1%}"


def part_of(count: int | None, total: int | None, noun: str = "") -> str:
    if count is None or not total:
        return "n/a"
    return f"{count:,} of {total:,}{noun and ' '}{noun} ({percent(count / total)})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def location(repo_id: str, subfolder: str | None) -> str:
    return f"{repo_id}/{subfolder}" if subfolder else repo_id


def cell_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, _NESTED) else str(value)


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(spreadsheet_cell, columns))
    writer.writerows(map(_csv_cell, row) for row in rows)


def _csv_cell(value: object) -> str:
    if isinstance(value, str):
        return spreadsheet_cell(value)
    text = cell_text(value)
    return visible_json(text) if isinstance(value, _NESTED) else text
