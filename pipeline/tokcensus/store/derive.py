"""Runs the parser over the filesets that have no facts yet, and writes the results."""

from pathlib import Path

import filelock
import msgspec
import polars as pl

from tokcensus.files.records import Folder
from tokcensus.parse.describe import describe
from tokcensus.parse.facts import Facts
from tokcensus.parse.reader import FolderReader
from tokcensus.parse.tokens import AddedToken
from tokcensus.store.blobs import BlobStore
from tokcensus.store.fact_cache import done_mark
from tokcensus.store.layout import Store, new_part, parts_in, write_atomically
from tokcensus.store.manifest import Manifest
from tokcensus.store.parquet import naming_damage, scan, to_frame, write_part

_FLUSH_TOKENS = 100_000


class TokenSet(msgspec.Struct):
    token_set_id: str
    tokens: list[AddedToken]


class Fileset(msgspec.Struct):
    fileset_id: str
    profile_id: str


class _FolderWithId(Folder, frozen=True, kw_only=True):
    id: str


class FactWriter:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._facts: list[Facts] = []
        self._token_sets: list[TokenSet] = []
        self._token_count = 0
        self.filesets: list[Fileset] = []
        if not parts_in(directory / "filesets"):
            self.flush()  # empty parts, so that every table has a schema
        self.profile_ids = self._known("facts", "profile_id")
        self._token_set_ids = self._known("tokens", "token_set_id")

    def add(self, facts: Facts, tokens: list[AddedToken]) -> None:
        self.profile_ids.add(facts.profile_id)
        self._facts.append(facts)
        if facts.token_set_id not in self._token_set_ids:
            self._token_set_ids.add(facts.token_set_id)
            self._token_sets.append(TokenSet(facts.token_set_id, tokens))
            self._token_count += len(tokens)
        if self._token_count > _FLUSH_TOKENS:
            self.flush()

    def flush(self) -> None:
        """In the order of reference, so that a crash never leaves a row pointing at nothing."""
        token_sets = to_frame(TokenSet, [token_set for token_set in self._token_sets if token_set.tokens])
        tables = {
            "tokens": token_sets.explode("tokens").unnest("tokens"),
            "facts": to_frame(Facts, self._facts),
            "filesets": to_frame(Fileset, self.filesets),
        }
        for name, frame in tables.items():
            if frame.height or not parts_in(self._directory / name):
                write_part(new_part(self._directory / name), frame)
        self._facts, self._token_sets, self.filesets, self._token_count = [], [], [], 0

    def _known(self, table: str, column: str) -> set[str]:
        return set(scan(parts_in(self._directory / table)).select(column).unique().collect()[column])


def derive(store: Store, manifests: list[Manifest], directory: Path) -> None:
    with filelock.FileLock(directory / "derive.lock"), naming_damage(store):
        writer = FactWriter(directory)
        reader = FolderReader(BlobStore(store.blobs).get)
        for manifest in manifests:
            if done_mark(directory, manifest).exists():
                continue
            for part in store.parts(manifest, "folders"):
                for folder in _new_filesets(part, directory):
                    profile = reader.profile(folder)
                    if profile.id not in writer.profile_ids:
                        writer.add(*describe(reader, profile))
                    writer.filesets.append(Fileset(folder.id, profile.id))
                writer.flush()
            write_atomically(done_mark(directory, manifest), b"")


def _new_filesets(part: Path, directory: Path) -> list[_FolderWithId]:
    folders = scan([part]).unique("fileset_id", maintain_order=True).collect()
    known = scan(parts_in(directory / "filesets")).filter(
        pl.col("fileset_id").is_in(folders["fileset_id"].implode())
    )
    fresh = folders.join(known.collect(), on="fileset_id", how="anti", maintain_order="left")
    return msgspec.json.Decoder(_FolderWithId).decode_lines(fresh.rename({"fileset_id": "id"}).write_ndjson())
