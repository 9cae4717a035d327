"""Writes, reads back and prunes the immutable snapshots."""

import shutil
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import count, islice

import msgspec
import polars as pl

from tokcensus.files.records import Folder, Repo
from tokcensus.store.blobs import drop_unreferenced
from tokcensus.store.fact_cache import drop_outdated
from tokcensus.store.history import prunable
from tokcensus.store.layout import MANIFEST, Store, write_atomically
from tokcensus.store.manifest import Manifest
from tokcensus.store.parquet import scan, to_frame, write_part

_PART_REPOS = 20_000


class _FolderRow(Folder, frozen=True, kw_only=True):
    repo_id: str
    fileset: str


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def next_identity(store: Store, finished_at: str) -> tuple[str, int]:
    """An id that sorts by time, and the sequence number that orders crawls if the clock does not."""
    manifests = store.manifests()
    taken = {manifest.snapshot_id for manifest in manifests}
    stamp = finished_at.replace("-", "").replace(":", "")
    candidates = (stamp if attempt == 1 else f"{stamp}-{attempt}" for attempt in count(1))
    return next(name for name in candidates if name not in taken), manifests[
        -1
    ].sequence + 1 if manifests else 1


def write_snapshot(store: Store, manifest: Manifest, repos: Iterable[Repo]) -> None:
    """The caller holds the writer's lock. Readers see nothing until the manifest is in place."""
    _remove_unfinished(store)
    directory = store.snapshots / manifest.snapshot_id
    snapshot_id = pl.lit(manifest.snapshot_id).alias("snapshot_id")
    remaining = iter(repos)
    for number in count():
        batch = list(islice(remaining, _PART_REPOS))
        if number and not batch:
            break
        folders = [
            _FolderRow(*msgspec.structs.astuple(folder), repo_id=repo.repo_id, fileset=folder.fileset_id)
            for repo in batch
            for folder in repo.folders
        ]
        rows = [msgspec.structs.replace(repo, folders=[]) for repo in batch]
        write_part(
            directory / f"repos-{number:05}.parquet",
            to_frame(Repo, rows).select(snapshot_id, pl.exclude("folders")),
        )
        write_part(
            directory / f"folders-{number:05}.parquet",
            to_frame(_FolderRow, folders).select(snapshot_id, pl.all()).rename({"fileset": "fileset_id"}),
        )
    write_atomically(directory / MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


def read_repos(store: Store, manifest: Manifest) -> Iterator[Repo]:
    for repos, folders in zip(store.parts(manifest, "repos"), store.parts(manifest, "folders"), strict=True):
        grouped = scan([folders]).group_by("repo_id").agg(folders=pl.struct(Folder.__struct_fields__))
        joined = scan([repos]).join(grouped, on="repo_id", how="left", maintain_order="left")
        lines = joined.with_columns(pl.col("folders").fill_null([])).collect().write_ndjson()
        yield from msgspec.json.Decoder(Repo).decode_lines(lines)


def read_statuses(store: Store, manifest: Manifest) -> Iterator[tuple[str, ...]]:
    """The id, route of discovery, commit and status of each repo."""
    for part in store.parts(manifest, "repos"):
        yield from scan([part]).select("repo_id", "found_by", "revision", "status").collect().iter_rows()


def prune(store: Store, keep: int) -> list[Manifest]:
    with store.writing():
        removed = prunable(store, keep)
        for manifest in removed:
            (store.snapshots / manifest.snapshot_id / MANIFEST).unlink()
        _remove_unfinished(store)
        drop_outdated(store)
        # An interrupted crawl may rest on blobs that no snapshot names yet.
        if removed and not any(store.work.glob("*.sqlite")):
            parts = [part for manifest in store.manifests() for part in store.parts(manifest, "folders")]
            blobs = scan(parts).select(pl.col("files").explode().struct.field("blob")).drop_nulls().unique()
            drop_unreferenced(store.blobs, blobs.collect()["blob"].str.split(":").list.first())
    return removed


def _remove_unfinished(store: Store) -> None:
    for directory in store.snapshots.glob("[0-9]*T*Z*/"):
        if directory.is_dir() and not (directory / MANIFEST).exists():
            shutil.rmtree(directory)


def outcomes(
    store: Store, manifest: Manifest, most: int
) -> tuple[list[tuple[str, int]], list[tuple[str, str, str]]]:
    """The count of each status, and the first repos that could not be read, with their reasons."""
    repos = scan(store.parts(manifest, "repos"))
    counts = repos.group_by("status").len().sort("len", "status", descending=[True, False])
    unread = repos.filter(~pl.col("status").is_in(["ok", "no_tokenizer", "gated"]))
    return counts.collect().rows(), unread.select("repo_id", "status", "reason").head(most).collect().rows()
