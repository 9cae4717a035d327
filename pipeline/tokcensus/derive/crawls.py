"""The kept folders of a crawl. Whatever is missing, stale or damaged is made again on the way."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

import duckdb

from tokcensus.derive.kept import is_whole, kept, table_path
from tokcensus.derive.tables import make_changes, make_crawl_tables, write_tables
from tokcensus.derive.versions import tables_version
from tokcensus.errors import TokcensusError
from tokcensus.files.records import digest
from tokcensus.query.sql import short_message
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Manifest

_TABLES = "tables-"


def crawl_folder(manifest: Manifest) -> Path:
    """A crawl's folder under derived/, named after its whole manifest since an id can recur."""
    return Path(f"crawls-{tables_version()}", digest(manifest))


def tables_name(store: Store) -> str:
    """The folder name for a crawl's tables, which changes with each further stored load."""
    return f"{_TABLES}{digest(sorted(path.name for path in store.observations.glob('*/[!.]*')))}"


def crawl_tables(store: Store, manifest: Manifest) -> Path:
    if damage := store.damage(manifest):
        raise damage

    def make(root: Path, draft: Path) -> None:
        # These bring in polars and the parser, which a store that is up to date never needs.
        from tokcensus.derive.results import Results
        from tokcensus.store.snapshots import read_fileset_ids

        results = Results(store, root)
        results.describe(manifest, read_fileset_ids(store, manifest))
        results.judge()
        with make_crawl_tables(store, manifest, results.tables(manifest)) as connection:
            write_tables(connection, draft)
        # An open notebook may still be reading the last of them.
        for outdated in all_tables(root / crawl_folder(manifest))[1:]:
            shutil.rmtree(outdated, ignore_errors=True)

    with naming_failures(store.root):
        return kept(store, crawl_folder(manifest) / tables_name(store), make)


def crawl_traits(store: Store, manifest: Manifest) -> Path:
    """The file with a crawl's rows for the trend."""
    return table_path(_tables_of_any_age(store, manifest, "yearly_traits"), "yearly_traits")


def _tables_of_any_age(store: Store, manifest: Manifest, table: str | None = None) -> Path:
    """A crawl's tables, perhaps from before later loads. Use only what comes from the files."""
    whole = (
        folder for folder in all_tables(store.derived / crawl_folder(manifest)) if is_whole(folder, table)
    )
    return next(whole, None) or crawl_tables(store, manifest)


def all_tables(crawl: Path) -> list[Path]:
    """Each folder that has this crawl's tables, the newest first."""
    return sorted(crawl.glob(f"{_TABLES}*/"), key=lambda folder: -folder.stat().st_mtime_ns)


def changes(store: Store, old: Manifest, new: Manifest) -> Path:
    name = crawl_folder(new) / f"changes-{digest(old)}"
    if is_whole(store.derived / name):
        return table_path(store.derived / name, "changes")
    if damage := store.damage(old) or store.damage(new):
        raise damage
    sides = [(manifest, _tables_of_any_age(store, manifest)) for manifest in (old, new)]

    def make(_: Path, draft: Path) -> None:
        from tokcensus.derive.moved_ids import name_moved_ids  # it imports polars

        with make_changes(store, *sides) as connection:
            name_moved_ids(connection, store, old, new)
            write_tables(connection, draft)

    with naming_failures(store.root):
        return table_path(kept(store, name, make), "changes")


@contextlib.contextmanager
def naming_failures(root: Path) -> Iterator[None]:
    """Turns DuckDB's errors about a file or a full disk into our own."""
    try:
        yield
    except (duckdb.IOException, duckdb.InvalidInputException, duckdb.OutOfMemoryException) as error:
        hint = ". If `prune` was running on it, try again." if "No files found" in str(error) else ""
        raise TokcensusError(f"cannot use the store {root}: {short_message(error)}{hint}") from None
