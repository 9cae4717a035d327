"""Writes one snapshot as a flat dataset, ready to upload to the Hub and to open as a store."""

import contextlib
import hashlib
import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import duckdb
import msgspec

from tokcensus.errors import TokcensusError
from tokcensus.query.database import open_export_views
from tokcensus.query.sql import Connection, short_message
from tokcensus.query.survey import Survey
from tokcensus.report.citation import citation
from tokcensus.report.shareable import SHARED_TABLES, Audience, Shareable, find_withheld, select_shareable
from tokcensus.report.templating import template
from tokcensus.store.exports import CONTENTS, TABLE_PREFIX, Contents, Export, Table
from tokcensus.store.parts import checksum

_SORT_KEYS = {
    "repos": "repo_id",
    "tokenizers": "repo_id, subfolder",
    "outcomes": "repo_id, subfolder, release",
    "tokens": "repo_id, subfolder, token_id, token",
    "findings": "repo_id, subfolder, code",
    "unchecked": "repo_id, subfolder, code",
    "lineage": "repo_id, subfolder",
    "origins": "repo_id, subfolder, trait, value",
    "verified": "repo_id, subfolder, transformers",
    "timeline": "repo_id, subfolder, position",
}
_CARD, _CHECKSUMS = "README.md", "SHA256SUMS"


class Exported(NamedTuple):
    row_counts: dict[str, int]
    private_repos_left_out: int
    gated_repos_left_out: int
    are_changes_left_out: bool


def export_snapshot(survey: Survey, out: Path, audience: Audience) -> Exported:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise TokcensusError(f"{out} is not an empty folder; an export never overwrites")
    try:
        shared = select_shareable(survey, audience)
        with _all_or_nothing(out):
            counts = _write_for_people(_write_store(survey, shared, out))
        left_out = survey.manifest.repo_count - shared.manifest.repo_count
        return Exported(counts, left_out, shared.gated_count, bool(survey.previous and not shared.previous))
    except OSError as error:
        raise TokcensusError(f"cannot export to {out}: {error.strerror}") from None
    except duckdb.Error as error:
        # A failed write quotes its cause as JSON, with the system's error number.
        number = re.search(r'"errno":"(\d+)"', str(error))
        cause = os.strerror(int(number[1])) if number else short_message(error)
        raise TokcensusError(f"cannot export to {out}: {cause}") from None


@contextlib.contextmanager
def as_seen_by(audience: Audience, survey: Survey) -> Iterator[Survey]:
    """The crawl without what this audience may not see, so that no figure can hold any of that."""
    if not find_withheld(survey, audience):
        yield survey
        return
    with tempfile.TemporaryDirectory(prefix="tokcensus-") as folder:
        _write_store(survey, select_shareable(survey, audience), Path(folder))
        shown = Survey(folder)
        shown.address = survey.address
        with shown.connection:
            yield shown


def _write_store(survey: Survey, shared: Shareable, out: Path) -> Export:
    tables = [_write_table(survey.connection, name, out) for name in SHARED_TABLES]
    contents = Contents(
        rules=sorted(survey.rule_codes),
        analysed_by=survey.analysed_by,
        manifest=shared.manifest,
        previous=shared.previous,
        tables=tables,
    )
    (out / CONTENTS).write_bytes(msgspec.json.format(msgspec.json.encode(contents)))
    return Export(out.absolute(), contents)


@contextlib.contextmanager
def _all_or_nothing(out: Path) -> Iterator[None]:
    """Removes a half-written export, which would pass for a whole one."""
    is_new = not out.exists()
    out.mkdir(parents=True, exist_ok=True)
    try:
        yield
    except BaseException:
        for name in (*(f"{view}.parquet" for view in _SORT_KEYS), _CARD, _CHECKSUMS, CONTENTS):
            (out / name).unlink(missing_ok=True)
        for table in out.glob(f"{TABLE_PREFIX}*.parquet"):
            table.unlink()
        if is_new:
            out.rmdir()
        raise


def _write_table(connection: Connection, name: str, out: Path) -> Table:
    relation, path = connection.sql(f"FROM exported.{name}"), out / f"{TABLE_PREFIX}{name}.parquet"
    relation.write_parquet(str(path.absolute()), compression="zstd")
    return Table(path.name, relation.shape[0], checksum(path))


def _write_for_people(export: Export) -> dict[str, int]:
    """Writes the flat files from the export's own tables, so that they cannot say more than those."""
    counts, out, manifest = {}, export.root, export.manifest()
    with open_export_views(export) as connection:
        for view, keys in _SORT_KEYS.items():
            relation = connection.view(view)
            relation.order(keys).write_parquet(str(out / f"{view}.parquet"), compression="zstd")
            counts[view] = relation.shape[0]
    card = template("dataset_card.md").render(
        manifest=manifest,
        previous=export.contents.previous,
        counts=counts,
        version=export.contents.analysed_by,
        citation=citation(manifest, export.contents.analysed_by),
    )
    (out / _CARD).write_text(card, encoding="utf-8")
    lines = []
    for path in sorted(out.iterdir()):
        with path.open("rb") as file:
            lines.append(f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {path.name}\n")
    (out / _CHECKSUMS).write_text("".join(lines), encoding="utf-8")
    return counts
