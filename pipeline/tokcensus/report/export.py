"""Writes one snapshot as a flat dataset, ready to upload to the Hub."""

import contextlib
import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import duckdb
from msgspec.structs import replace

from tokcensus.analysis.survey import Survey
from tokcensus.catalog import script
from tokcensus.errors import TokcensusError
from tokcensus.report.pages import template
from tokcensus.sql import Row, short_message
from tokcensus.store.manifest import Manifest
from tokcensus.version import __version__

_SORT_KEYS = {
    "repos": "repo_id",
    "tokenizers": "repo_id, subfolder",
    "outcomes": "repo_id, subfolder, release",
    "tokens": "repo_id, subfolder, token_id, token",
    "findings": "repo_id, subfolder, code",
    "unchecked": "repo_id, subfolder, code",
}
_CARD, _CHECKSUMS = "README.md", "SHA256SUMS"


class Exported(NamedTuple):
    row_counts: dict[str, int]
    private_repos_left_out: int


def export_snapshot(survey: Survey, out: Path, *, includes_private: bool = False) -> Exported:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise TokcensusError(f"{out} is not an empty folder; an export never overwrites")
    owners = survey.lookup("private_by_owner")
    private_count = sum(owner["private_repos"] for owner in owners)
    manifest, schema = survey.manifest, "main"
    if private_count and not includes_private:
        if private_count == manifest.repo_count:
            raise TokcensusError("every repo of this crawl is private; --include-private exports them")
        survey.connection.execute(script("without_private"))
        manifest, schema = _public_part(manifest, owners), "shareable"
    try:
        with _all_or_nothing(out):
            counts = _write(survey, schema, manifest, out)
        return Exported(counts, 0 if includes_private else private_count)
    except OSError as error:
        raise TokcensusError(f"cannot export to {out}: {error.strerror}") from None
    except duckdb.Error as error:
        # A failed write quotes its cause as JSON, with the system's error number.
        number = re.search(r'"errno":"(\d+)"', str(error))
        cause = os.strerror(int(number[1])) if number else short_message(error)
        raise TokcensusError(f"cannot export to {out}: {cause}") from None


def _public_part(manifest: Manifest, owners: list[Row]) -> Manifest:
    """What the card may say. Any figure in a caveat or a reason may count private repos."""
    hidden = {owner["owner"].lower() for owner in owners if not owner["public_repos"]}
    authors = tuple(author for author in manifest.scope.authors if author.lower() not in hidden)
    return replace(
        manifest,
        scope=replace(manifest.scope, authors=authors, sees_private=False),
        kind=manifest.kind if authors or not manifest.scope.authors else "named",
        repo_count=manifest.repo_count - sum(owner["private_repos"] for owner in owners),
        private_count=0,
        incomplete_reason=manifest.incomplete_reason and "not all that was asked for could be read",
        caveats=tuple(caveat for caveat in manifest.caveats if not re.search(r"\d", caveat)),
    )


@contextlib.contextmanager
def _all_or_nothing(out: Path) -> Iterator[None]:
    """Half an export would pass for a whole one, and would stand in the way of the next."""
    is_new = not out.exists()
    out.mkdir(parents=True, exist_ok=True)
    try:
        yield
    except BaseException:
        for name in (*(f"{view}.parquet" for view in _SORT_KEYS), _CARD, _CHECKSUMS):
            (out / name).unlink(missing_ok=True)
        if is_new:
            out.rmdir()
        raise


def _write(survey: Survey, schema: str, manifest: Manifest, out: Path) -> dict[str, int]:
    counts = {}
    for view, keys in _SORT_KEYS.items():
        relation = survey.connection.sql(f"FROM {schema}.{view}")
        relation.order(keys).write_parquet(str((out / f"{view}.parquet").absolute()), compression="zstd")
        counts[view] = relation.shape[0]
    card = template("dataset_card.md").render(manifest=manifest, counts=counts, version=__version__)
    (out / _CARD).write_text(card, encoding="utf-8")
    lines = []
    for path in sorted(out.iterdir()):
        with path.open("rb") as file:
            lines.append(f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {path.name}\n")
    (out / _CHECKSUMS).write_text("".join(lines), encoding="utf-8")
    return counts
