"""Reads repo names as people type and paste them: ids, Hub URLs, lists and CSV exports."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from tokcensus.errors import TokcensusError
from tokcensus.escaping import shortened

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
    lines = data.decode(json.detect_encoding(data), "replace").splitlines()
    specs = []
    for number, cell in _cells(lines):
        try:
            specs.append(parse_repo(cell))
        except TokcensusError as error:
            raise TokcensusError(f"{path}, line {number}: {error}") from None
    if not specs:
        raise TokcensusError(f"{path} names no repos")
    return specs


def _cells(lines: list[str]) -> Iterator[tuple[int, str]]:
    rows = [
        (number, line)
        for number, raw in enumerate(lines, 1)
        if (line := re.sub(r"(^|\s)#.*|^```.*", "", raw.replace("\ufeff", ""))).strip(" \t\u00a0,;\x1a")
    ]
    # A spreadsheet export may have a title or a `sep=` line above its header.
    for position, (_, line) in enumerate(rows[:5]):
        delimiter = max(",;\t|", key=line.count)
        header = [re.sub(r"[\W_]", "", cell).lower() for cell in _split(line, delimiter)]
        if id_column := next((name for name in _ID_COLUMNS if name in header), None):
            revision_column = next((name for name in _REVISION_COLUMNS if name in header), None)
            for number, row in rows[position + 1 :]:
                cells = dict(zip(header, _split(row, delimiter), strict=False))
                revision = cells.get(revision_column) if revision_column else None
                repo_id = cells.get(id_column, "")
                if row != line and repo_id.lower() not in _NOT_REPOS:
                    yield number, repo_id + (f"@{revision}" if revision else "")
            return
        if "/" in line:
            break
    for number, line in rows:
        first, *others = [cell for cell in _split(line.strip(), max(",;\t", key=line.count)) if cell] or [
            line
        ]
        yield number, first
        # Further ids on the line count; further columns, such as download counts, do not.
        yield from ((number, cell) for cell in others if "/" in cell and _REPO.fullmatch(cell))


def _split(line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    except csv.Error:
        return [line]
