"""Reads repo names as people type and paste them: ids, Hub URLs, lists and CSV exports."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from urllib.parse import unquote, urlsplit

from tokcensus.errors import TokcensusError
from tokcensus.escaping import shortened
from tokcensus.files.text import decode

_MAX_LIST_BYTES = 256 * 2**20
_NAME = r"\w[\w.-]{0,127}"
_REPO = re.compile(rf"({_NAME}(?:/{_NAME})?)(?:@(?!\.+$)(\S+))?", re.ASCII)
_URL = re.compile(r"https?://|(?:www\.)?(?:huggingface\.co|hf\.co)/", re.IGNORECASE)
_ID_COLUMNS = (
    "repoid",
    "modelid",
    "repo",
    "model",
    "repository",
    "modelname",
    "reponame",
    "url",
    "id",
    "name",
)
_REVISION_COLUMNS = ("revision", "sha", "commit", "rev")
# What the id column holds in a row of units or sums.
_NOT_REPOS = ("", "total", "grand total", "sum")
_ROUTES = ("tree", "blob", "resolve", "raw", "commit")
# What is taken out before the CSV is read. Group 1 stays.
_NOISE = re.compile(
    r"""
      (?<![^\n,;\t|]) [ ]* ("(?:[^"]++|"")*+") [ ]* (?=[,;\t|\#]|$)  # a quoted cell, which may hold anything
    | "                                                             # a stray quote would swallow later rows
    | (?<!\S) \#.*                                                  # a comment
    | ^```.*                                                        # a code fence
    """,
    re.MULTILINE | re.VERBOSE,
)

# A row's first line, and its cells.
_Row = tuple[int, list[str]]


def parse_repo(text: str) -> str:
    """`owner/name` or `owner/name@revision`."""
    spec = text.strip().strip("'\"").rstrip("/")
    if _URL.match(spec):
        parts = urlsplit(spec if "://" in spec else f"//{spec}").path.strip("/").split("/")
        if parts[0] in ("datasets", "spaces"):
            raise TokcensusError(f"{shortened(text, 80)!r} is one of the Hub's {parts[0]}, not a model")
        length = 1 if len(parts) > 2 and parts[1] in _ROUTES and parts[2] not in _ROUTES else 2
        route = parts[length:]
        revision = unquote(route[1]) if len(route) > 1 and route[0] in _ROUTES else "main"
        spec = "/".join(parts[:length]) + ("" if revision == "main" else f"@{revision}")
    if not _REPO.fullmatch(spec):
        raise TokcensusError(
            f"{shortened(text, 80)!r} is not a repo id; write owner/name or owner/name@revision"
        )
    return spec


def parse_author(text: str) -> str:
    """A user's or an organisation's name, or the address of their page."""
    name = text.strip().strip("'\"").strip("/").removeprefix("@")
    if _URL.match(name):
        name = urlsplit(name if "://" in name else f"//{name}").path.strip("/").removesuffix("/models")
    if not re.fullmatch(_NAME, name, re.ASCII):
        raise TokcensusError(
            f"{shortened(text, 80)!r} is not an author; write the part before a repo id's slash"
        )
    return name


def distinct_repos(specs: Iterable[str]) -> tuple[str, ...]:
    chosen: dict[str, str] = {}
    for spec in specs:
        repo_id, _, revision = spec.partition("@")
        earlier = chosen.setdefault(repo_id.lower(), spec)
        if (earlier.partition("@")[2] or "main") != (revision or "main"):
            raise TokcensusError(
                f"{earlier} and {spec} are two revisions of one repo; a crawl holds one of each"
            )
    return tuple(sorted(chosen.values()))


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
    for number, cell in _repo_cells(text):
        try:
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
        return _table_cells(header, rows)
    # With no header to set the delimiter, a typed list may change it from line to line.
    return _list_cells(_rows([re.sub(r"[;\t]", ",", line) for line in lines], ","))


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
        if any(name in _ID_COLUMNS for name in names):
            return names
        if any("/" in cell for cell in cells):
            break
    return []


def _column_name(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell).lower()


def _table_cells(header: list[str], rows: Iterable[_Row]) -> Iterator[tuple[int, str]]:
    id_column = next(name for name in _ID_COLUMNS if name in header)
    revision_column = next((name for name in _REVISION_COLUMNS if name in header), None)
    for number, row in rows:
        cells = dict(zip(header, row, strict=False))
        repo_id = cells.get(id_column, "")
        revision = cells.get(revision_column) if revision_column else None
        is_header_again = "/" not in repo_id and _column_name(repo_id) == id_column
        if not is_header_again and repo_id.lower() not in _NOT_REPOS:
            yield number, repo_id + (f"@{revision}" if revision else "")


def _list_cells(rows: Iterable[_Row]) -> Iterator[tuple[int, str]]:
    for number, row in rows:
        first, *others = filter(None, row)
        yield number, first
        # Further ids on the line count; further columns, such as download counts, do not.
        yield from ((number, cell) for cell in others if "/" in cell and _REPO.fullmatch(cell))
