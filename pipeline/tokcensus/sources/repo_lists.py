"""Reads a file of repos: a typed list, or a table that a spreadsheet or a program saved."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from tokcensus.errors import TokcensusError
from tokcensus.files.text import decode
from tokcensus.sources.repo_names import is_full_name, parse_repo

_MAX_LIST_BYTES = 256 * 2**20
# Column names, without case or separators. The first two mean a repo; the others may head a title as well.
_CERTAIN_COLUMNS = ("repoid", "modelid")
_LINK_COLUMNS = ("url", "urls", "link", "links")
_ID_COLUMNS = (
    *(*_CERTAIN_COLUMNS, "repo", "repos", "model", "models", "repository", "modelname", "reponame"),
    *(*_LINK_COLUMNS, "id", "name"),
)
_REPO_HEADER = re.compile(r"repo|hf|hub|huggingface|path|link|url|checkpoint|model")
_OTHER_HEADER = re.compile(r"base|data|from|parent|licen|task")
_OWNER_COLUMNS = ("author", "owner", "org", "organization", "organisation", "namespace", "user", "username")
_REVISION_COLUMNS = ("revision", "sha", "commit", "rev")
# What the id column holds in a row of units or sums.
_NOT_REPOS = ("", "total", "grand total", "sum")
# What is taken out before the CSV is read. Group 1 stays.
_NOISE = re.compile(
    r"""
      (?<![^\n,;\t|]) [ ]* ("(?:[^"]++|"")*+") [ ]* (?=[,;\t|\#]|$)  # a quoted cell, which may hold anything
    | "                                                             # a stray quote would swallow later rows
    | (?<!\S) \#(?!N/A|(?:REF|VALUE|DIV/0|NUM|NULL)!|NAME\?).*      # a comment, and no spreadsheet's error
    | ^```.*                                                        # a code fence
    """,
    re.MULTILINE | re.VERBOSE,
)

# A row's first line, and its cells.
_Row = tuple[int, list[str]]


def read_repos_file(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_LIST_BYTES + 1)
    except OSError as error:
        raise TokcensusError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > _MAX_LIST_BYTES:
        raise TokcensusError(f"{path} is over the limit of {_MAX_LIST_BYTES // 2**20} MiB")
    # Ids are ASCII, so an undecodable byte matters only if it is in one, and then the id is refused.
    text, _ = decode(data, errors="replace")
    specs = []
    try:
        cells = list(_repo_cells(text))
    except TokcensusError as error:
        raise TokcensusError(f"{path}: {error}") from None
    for number, cell in cells:
        try:
            if cell.isdecimal():
                raise TokcensusError(f"{cell} is a number, not a repo id")
            specs.append(parse_repo(cell))
        except TokcensusError as error:
            raise TokcensusError(f"{path}, line {number}: {error}") from None
    if not specs:
        raise TokcensusError(f"{path} names no repos")
    return specs


def _repo_cells(text: str) -> Iterator[tuple[int, str]]:
    text = "\n".join(text.replace("\ufeff", "").splitlines())
    lines = _NOISE.sub(r"\1", text).splitlines(keepends=True)
    delimiter = max(",;\t|", key=lambda candidate: len(_header(_rows(lines, candidate))))
    rows = _rows(lines, delimiter)
    if header := _header(rows):
        return _table_cells(header, [row for row in rows if list(map(_column_name, row[1])) != header])
    # With no header to set the delimiter, a typed list may change it from line to line.
    typed = list(_rows([re.sub(r"[;\t|]", ",", line) for line in lines], ","))
    has_id_later = [any(map(is_full_name, cells[1:])) for _, cells in typed]
    is_header_and_row = has_id_later == [False, True] and len(typed[0][1]) == len(typed[1][1])
    if any(is_full_name(cells[0]) for _, cells in typed) or not (sum(has_id_later) > 1 or is_header_and_row):
        return _list_cells(typed)
    # The first column is a title or an index, so this is a table, with a header of its own words or none.
    start = has_id_later.index(True)
    if start and len(typed[start - 1][1]) < 2:
        raise TokcensusError(
            "it is ambiguous whether the first cells are repos or titles; write one repo a line"
        )
    return _table_cells(list(map(_column_name, typed[start - 1][1])) if start else [], typed[start:])


def _rows(lines: list[str], delimiter: str) -> Iterator[_Row]:
    csv.field_size_limit(_MAX_LIST_BYTES)  # an export may hold whole model cards
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    number = 1
    for row in reader:
        cells = [cell.strip() for cell in row]
        if any(cell.strip(",;\x1a") for cell in cells):
            yield number, cells
        number = reader.line_num + 1


def _header(rows: Iterator[_Row]) -> list[str]:
    """Reads on to the header, if there is one. A spreadsheet may put a title or a `sep=` line above it."""
    for _, cells in islice(rows, 5):
        names = [_column_name(cell) for cell in cells]
        if any(
            name in _ID_COLUMNS or re.fullmatch(r"(hf|hub|huggingface)(id|repo|model|link|url)\w*", name)
            for name in names
        ):
            return names
        if any("/" in cell for cell in cells):
            break
    return []


def _column_name(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell).lower()


def _table_cells(header: list[str], rows: list[_Row]) -> Iterator[tuple[int, str]]:
    width = max([len(header), *(len(cells) for _, cells in rows)])
    names = [*header, *[""] * (width - len(header))]
    columns = [[cells[at] if at < len(cells) else "" for _, cells in rows] for at in range(width)]

    def column(wanted: Iterable[str]) -> list[str]:
        return next((columns[names.index(name)] for name in wanted if name in names), [""] * len(rows))

    ids = columns[_id_column(names, columns)]
    # Beside full ids, a bare one is an old id such as gpt2, whoever its author.
    is_split = not any(map(is_full_name, ids))
    for (number, _), repo, owner, revision in zip(
        rows, ids, column(_OWNER_COLUMNS), column(_REVISION_COLUMNS), strict=True
    ):
        if repo.lower() not in _NOT_REPOS:
            yield (
                number,
                (f"{owner}/{repo}" if owner and is_split else repo) + (f"@{revision}" if revision else ""),
            )


def _id_column(names: list[str], columns: list[list[str]]) -> int:
    """Goes by what the cells hold, and by the header only where that leaves a choice."""
    held = [[cell for cell in cells if cell.lower() not in _NOT_REPOS] for cells in columns]
    worded = [at for at, cells in enumerate(held) if not cells or not all(map(str.isdecimal, cells))]
    if certain := [at for at in worded if names[at] in _CERTAIN_COLUMNS and any(map(is_full_name, held[at]))]:
        return certain[0]
    named = sorted(
        (at for at in worded if names[at] in _ID_COLUMNS), key=lambda at: _ID_COLUMNS.index(names[at])
    )
    with_ids = [at for at in worded if any(map(is_full_name, held[at]))]
    # These hold old ids with no owner, names beside a column of owners, or titles.
    bare = [at for at in named if at not in with_ids and names[at] not in _LINK_COLUMNS and held[at]]
    only_worded = worded if len(worded) == 1 else []
    candidates = [at for at in named if at in with_ids] or with_ids or named[:1] or only_worded
    if not candidates:
        raise TokcensusError("no column holds repo ids or URLs")
    first, *others = candidates
    rivals = [at for at in others if _repos_in(held[at]) != _repos_in(held[first])]
    has_owners = not set(names).isdisjoint(_OWNER_COLUMNS)
    if not with_ids:
        links = [at for at in worded if names[at] in _LINK_COLUMNS or "huggingface.co/" in "".join(held[at])]
        rivals += [at for at in links if at != first and held[at] and not has_owners]
    elif bare and not _repeats(columns[bare[0]], columns[first]):
        # A dataset, a licence or a base model can look like a repo id too.
        is_plain = _REPO_HEADER.search(names[first]) or all("://" in cell for cell in held[first])
        is_plain = (is_plain or names[bare[0]] in ("id", "name")) and not _OTHER_HEADER.search(names[first])
        if has_owners and not is_plain:
            return bare[0]
        rivals += bare[:1] if not is_plain or names[bare[0]] in _CERTAIN_COLUMNS else []
    if rivals:
        both = " and ".join(names[at] or f"number {at + 1}" for at in (first, rivals[0]))
        raise TokcensusError(f"it is ambiguous which of the columns {both} names the repos; keep only one")
    return first


def _repos_in(cells: list[str]) -> set[str]:
    return {parse_repo(cell).lower() for cell in cells if is_full_name(cell)}


def _repeats(names: list[str], ids: list[str]) -> bool:
    """Whether each name is part of the id or URL beside it, as t5-small is of google-t5/t5-small."""
    return all(name.lower() in repo.lower() for name, repo in zip(names, ids, strict=True))


def _list_cells(rows: Iterable[_Row]) -> Iterator[tuple[int, str]]:
    for number, row in rows:
        first, *others = filter(None, row)
        yield number, first
        # Further ids on the line count; further columns, such as download counts, do not.
        yield from ((number, cell) for cell in others if is_full_name(cell))
