"""Writes the immutable snapshots, and reads them back."""

import shutil
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime
from itertools import count, islice
from pathlib import Path

import msgspec
import polars as pl

from tokcensus.files import names
from tokcensus.files.records import Folder, Repo
from tokcensus.profiles.profile import listed_names_regex
from tokcensus.store.layout import BASES, MANIFEST, Store
from tokcensus.store.manifest import Manifest
from tokcensus.store.parquet import read, to_frame, write_part
from tokcensus.store.parts import Part, write_atomically

_PART_REPOS = 20_000


class _FolderRow(Folder, frozen=True, kw_only=True):
    repo_id: str
    fileset: str


class StoredFolder(Folder, frozen=True, kw_only=True):
    """With its `fileset_id`, which ends in the repo's name if a release lists that name."""

    id: str

    @property
    def listed_name(self) -> str | None:
        return self.id.partition("@")[2] or None


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def next_identity(store: Store, finished_at: str) -> tuple[str, int]:
    """An id that sorts by time, and the sequence number that orders crawls if the clock does not."""
    manifests = store.manifests()
    taken = {manifest.snapshot_id for manifest in manifests} | store.garbled_manifests().keys()
    stamp = finished_at.replace("-", "").replace(":", "")
    candidates = (stamp if attempt == 1 else f"{stamp}-{attempt}" for attempt in count(1))
    sequence = manifests[-1].sequence + 1 if manifests else 1
    return next(name for name in candidates if name not in taken), sequence


def write_snapshot(
    store: Store, manifest: Manifest, repos: Iterable[Repo], bases: Collection[Repo] = ()
) -> Manifest:
    """The caller holds the writer's lock. Readers see nothing until the manifest is in place.

    `bases` were fetched only because repos of the crawl declare them, each by the name in its `found_by`.
    """
    remove_unfinished(store)
    directory = store.snapshots / manifest.snapshot_id
    parts = [*_write_parts(directory, "", repos), *(_write_parts(directory, BASES, bases) if bases else ())]
    manifest = msgspec.structs.replace(
        manifest, parts=tuple(parts), file_names=tuple(sorted(names.KNOWN_FILES))
    )
    write_atomically(directory / MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
    return manifest


def _write_parts(directory: Path, prefix: str, repos: Iterable[Repo]) -> Iterator[Part]:
    snapshot_id, remaining = pl.lit(directory.name).alias("snapshot_id"), iter(repos)
    for number in count():
        batch = list(islice(remaining, _PART_REPOS))
        if number and not batch:
            break
        folders = [
            _FolderRow(*msgspec.structs.astuple(folder), repo_id=repo.repo_id, fileset=folder.fileset_id)
            for repo in {repo.repo_id: repo for repo in batch}.values()  # a base may have two names
            for folder in repo.folders
        ]
        rows = [msgspec.structs.replace(repo, folders=[]) for repo in batch]
        tables = {
            "repos": to_frame(Repo, rows).drop("folders"),
            "folders": to_frame(_FolderRow, folders).rename({"fileset": "fileset_id"}),
        }
        for table, frame in tables.items():
            path = directory / f"{prefix}{table}-{number:05}.parquet"
            yield write_part(path, frame.select(snapshot_id, pl.all()))


def remove_unfinished(store: Store) -> None:
    for directory in store.snapshots.glob("[0-9]*T*Z*/"):
        if directory.is_dir() and not (directory / MANIFEST).exists():
            shutil.rmtree(directory)


def read_repos(
    store: Store, manifest: Manifest, only: Collection[str] | None = None, *, prefix: str = ""
) -> Iterator[Repo]:
    """With the prefix `BASES`, the bases that lie outside the crawl."""

    def read_wanted(part: Path) -> pl.DataFrame:
        return read(part) if only is None else read(part).filter(pl.col("repo_id").is_in(list(only)))

    parts = (store.parts(manifest, prefix + table) for table in ("repos", "folders"))
    for repos, folders in zip(*parts, strict=True):
        rows = read_wanted(folders)
        fields = [
            name for name in Folder.__struct_fields__ if name in rows.columns
        ]  # older formats have fewer
        grouped = rows.group_by("repo_id").agg(folders=pl.struct(fields))
        joined = read_wanted(repos).join(grouped, on="repo_id", how="left", maintain_order="left")
        lines = joined.with_columns(pl.col("folders").fill_null([])).write_ndjson()
        yield from msgspec.json.Decoder(Repo).decode_lines(lines)


def _all_folder_parts(store: Store, manifest: Manifest) -> list[Path]:
    return [*store.parts(manifest, "folders"), *store.parts(manifest, f"{BASES}folders")]


def read_fileset_ids(store: Store, manifest: Manifest) -> set[str]:
    parts = _all_folder_parts(store, manifest)
    ids = _named_fileset(manifest)
    return {name for part in parts for name in read(part, lambda rows: rows.select(ids)).to_series()}


def _named_fileset(manifest: Manifest) -> pl.Expr:
    """The twin of the macro `named_fileset` in queries/macros.sql."""
    name, fileset_id = pl.col("repo_id").str.to_lowercase(), pl.col("fileset_id")
    is_listed = name.str.contains(listed_names_regex()) & manifest.has_hub_names
    return pl.when(is_listed).then(fileset_id + "@" + name).otherwise(fileset_id).alias("fileset_id")


def read_filesets(store: Store, manifest: Manifest, wanted: Collection[str]) -> Iterator[StoredFolder]:
    """One folder for each of these filesets that the snapshot has, in the order of the crawl."""
    remaining = set(wanted)
    for part in _all_folder_parts(store, manifest):
        if not remaining:
            return
        folders = read(part).with_columns(_named_fileset(manifest))
        folders = folders.unique("fileset_id", maintain_order=True).rename({"fileset_id": "id"})
        folders = folders.filter([name in remaining for name in folders["id"]]) if folders.height else folders
        remaining.difference_update(folders["id"])
        yield from msgspec.json.Decoder(StoredFolder).decode_lines(folders.write_ndjson())


def read_content_ids(store: Store, manifest: Manifest) -> Iterator[str]:
    keys = pl.col("files").explode().struct.field("blob").drop_nulls().str.split(":").list.first().unique()
    for part in _all_folder_parts(store, manifest):
        yield from read(part, lambda folders: folders.select(keys)).to_series()


def read_statuses(store: Store, manifest: Manifest) -> Iterator[tuple[str, ...]]:
    """The id, route of discovery, commit and status of each repo."""
    for part in store.parts(manifest, "repos"):
        yield from read(
            part, lambda repos: repos.select("repo_id", "found_by", "revision", "status")
        ).iter_rows()


def tally_statuses(store: Store, manifest: Manifest) -> list[tuple[str, int]]:
    """The count of each status, commonest first."""
    counts: Counter[str] = Counter()
    for part in store.parts(manifest, "repos"):
        counts.update(dict(read(part, lambda rows: rows.group_by("status").len()).rows()))
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def unread_repos(store: Store, manifest: Manifest, most: int) -> list[tuple[str, str, str]]:
    """The first repos that could not be read, with their statuses and reasons."""
    is_unread = ~pl.col("status").is_in(["ok", "no_tokenizer", "gated"])
    unread: list[tuple[str, str, str]] = []
    for part in store.parts(manifest, "repos"):
        repos = read(part, lambda rows: rows.filter(is_unread).select("repo_id", "status", "reason"))
        unread += repos.head(most - len(unread)).rows()
    return unread
