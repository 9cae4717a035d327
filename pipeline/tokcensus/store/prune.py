"""Deletes old snapshots, and whatever only they used. Cut short at any point, it finishes on a rerun."""

import shutil
from pathlib import Path

import polars as pl

from tokcensus.derive.crawls import all_tables, crawl_folder
from tokcensus.derive.kept import filling, locked, table_path, tables_in, whole_folders
from tokcensus.derive.results import Results, rows_of
from tokcensus.files.records import digest
from tokcensus.store.blobs import BlobStore
from tokcensus.store.history import prunable
from tokcensus.store.layout import MANIFEST, Store
from tokcensus.store.lock import writing
from tokcensus.store.manifest import Manifest
from tokcensus.store.observations import ObservationStore
from tokcensus.store.older_formats.results import pass_on_older_results
from tokcensus.store.parquet import read, write_part
from tokcensus.store.snapshots import read_content_ids, read_fileset_ids, remove_unfinished


def prune(store: Store, keep: int) -> list[Manifest]:
    with writing(store), locked(store) as root:
        results, removed = Results(store, root), prunable(store, keep)
        staying = [manifest for manifest in store.manifests() if manifest not in removed]
        whole = [manifest for manifest in staying if store.damage(manifest) is None]
        if removed and whole:
            pass_on_older_results(store, results, whole)
        oldest_wanted = store.manifests()[-keep:][0].snapshot_id
        garbled = [name for name in store.garbled_manifests() if name < oldest_wanted]
        for name in [*(manifest.snapshot_id for manifest in removed), *garbled]:
            (store.snapshots / name / MANIFEST).unlink()
        remove_unfinished(store)

        _drop_other_crawls(root, results, staying)
        # What a damaged crawl used cannot be told, and its lost part may yet be restored.
        if whole == staying and not store.garbled_manifests():
            _drop_unused_results(store, results, staying)
            # An interrupted crawl may rest on blobs and loads that no snapshot names yet.
            if not any(store.work.glob("*.sqlite")):
                used = {name for manifest in staying for name in read_content_ids(store, manifest)}
                BlobStore(store.blobs).keep_only(used)
                filesets = {name.partition("@")[0] for m in staying for name in read_fileset_ids(store, m)}
                ObservationStore(store.observations).keep_only(filesets)
    return removed


def _drop_other_crawls(root: Path, results: Results, staying: list[Manifest]) -> None:
    """The kept tables of crawls that are gone, and everything from other versions of the code."""
    crawls = {root / crawl_folder(manifest) for manifest in staying}
    steps = {results.facts, results.verdicts, *map(results.filesets, staying), *(c.parent for c in crawls)}
    newest = {folder for crawl in crawls for folder in all_tables(crawl)[:1]}
    diffs = {f"changes-{digest(manifest)}" for manifest in staying}
    unused = [
        *(step for step in root.glob("*/") if step not in steps),
        *(crawl for crawl in root.glob("crawls-*/*/") if crawl not in crawls),
        *(path for path in root.glob("crawls-*/*/*/") if path not in newest and path.name not in diffs),
    ]
    for folder in unused:
        shutil.rmtree(folder, ignore_errors=True)


def _drop_unused_results(store: Store, results: Results, staying: list[Manifest]) -> None:
    input_ids: set[str] = set()
    for step in set(map(results.filesets, staying)):
        users = (manifest for manifest in staying if results.filesets(manifest) == step)
        fileset_ids = {name for manifest in users for name in read_fileset_ids(store, manifest)}
        for batch in whole_folders(step):
            _keep_rows(batch, {"fileset_id": fileset_ids})
        input_ids.update(input_id for (input_id,) in rows_of(step, "filesets", "input_id"))
    facts = rows_of(results.facts, "facts", "input_id", "token_set_id")
    keys = {"input_id": input_ids, "token_set_id": {tokens for name, tokens in facts if name in input_ids}}
    # Facts first: a verdict that has no facts is never read, but facts must have their verdicts.
    for batch in [*whole_folders(results.facts), *whole_folders(results.verdicts)]:
        _keep_rows(batch, keys)


def _keep_rows(batch: Path, keys: dict[str, set[str]]) -> None:
    """Filters each table of the batch by the first of these columns that it has."""
    tables = {table: read(table_path(batch, table)) for table in tables_in(batch)}
    narrowed = {}
    for table, rows in tables.items():
        column = next(name for name in keys if name in rows.columns)
        narrowed[table] = rows.filter(
            pl.col(column).is_in(list(keys[column].intersection(rows[column].unique())))
        )
    if all(rows.is_empty() for rows in narrowed.values()):
        shutil.rmtree(batch)
    elif any(narrowed[table].height < rows.height for table, rows in tables.items()):
        with filling(batch) as draft:
            for table, rows in narrowed.items():
                write_part(table_path(draft, table), rows)
