"""The kept folders of a crawl. Whatever is missing, stale or damaged is made again on the way."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import duckdb

from tokcensus.derive.kept import is_whole, kept, table_path
from tokcensus.derive.tables import check_invariants, make_changes, make_crawl_tables, write_tables
from tokcensus.derive.versions import tables_version
from tokcensus.errors import TokcensusError
from tokcensus.files.records import digest
from tokcensus.query.sql import short_message
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Manifest


def crawl_folder(manifest: Manifest) -> Path:
    """Named after the whole manifest, since an id can come round again after a prune."""
    return Path(f"crawls-{tables_version()}", digest(manifest))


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
            check_invariants(connection, store.snapshots / manifest.snapshot_id)
            write_tables(connection, draft)

    with naming_failures(store.root):
        return kept(store, crawl_folder(manifest) / "tables", make)


def crawl_traits(store: Store, manifest: Manifest) -> Path:
    """Its rows for the trend. Once they are kept, nothing else of the crawl is needed."""
    folder = store.derived / crawl_folder(manifest) / "tables"
    return table_path(
        folder if is_whole(folder, "yearly_traits") else crawl_tables(store, manifest), "yearly_traits"
    )


def changes(store: Store, old: Manifest, new: Manifest) -> Path:
    name = crawl_folder(new) / f"changes-{digest(old)}"
    if is_whole(store.derived / name):
        return table_path(store.derived / name, "changes")
    sides = [(manifest, crawl_tables(store, manifest)) for manifest in (old, new)]

    def make(_: Path, draft: Path) -> None:
        with make_changes(store, *sides) as connection:
            write_tables(connection, draft)

    with naming_failures(store.root):
        return table_path(kept(store, name, make), "changes")


@contextlib.contextmanager
def naming_failures(root: Path) -> Iterator[None]:
    """DuckDB's own words name the file, or the full disk."""
    try:
        yield
    except (duckdb.IOException, duckdb.InvalidInputException, duckdb.OutOfMemoryException) as error:
        hint = ". If `prune` was running on it, try again." if "No files found" in str(error) else ""
        raise TokcensusError(f"cannot use the store {root}: {short_message(error)}{hint}") from None
