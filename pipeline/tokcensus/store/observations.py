"""The stored results of real loads, as three tables of Parquet parts that only grow.

It goes through DuckDB, so that `check` need not import polars.
"""

import contextlib
import json
import uuid
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Literal, TypeVar

import filelock
import msgspec

from tokcensus.comparison.results import TEXT_FIELDS, Comparison, Observation
from tokcensus.query.catalog import script
from tokcensus.query.sql import Connection, create_table, open_database, parquet, set_variables
from tokcensus.store.parts import DamagedStoreError, Part, checksum, receipt_of, sort_parts, write_atomically

# A cache gains a part with each `check`, and every part is read on each use.
_MOST_CACHE_PARTS = 40

Record = TypeVar("Record", bound=msgspec.Struct)


class ObservedFolder(msgspec.Struct):
    """Says which observation speaks for one folder of one repo, under one build and method."""

    folder_id: str
    setup_id: str
    observation_id: str


TABLES: dict[type[msgspec.Struct], str] = {
    ObservedFolder: "observed_folders",
    Observation: "observations",
    Comparison: "comparisons",
}


class ObservationStore:
    """A cache passes over what is damaged, since it can be loaded again; a store's damage is an error."""

    def __init__(self, root: Path, *, is_cache: bool = False) -> None:
        self._root, self._is_cache = root, is_cache
        self._connection = open_database(is_small=True)
        self._unsaved: dict[type[msgspec.Struct], list[msgspec.Struct]] = {record: [] for record in TABLES}

    def add(self, record: ObservedFolder | Observation | Comparison) -> None:
        self._unsaved[type(record)].append(record)

    def save(self) -> None:
        if not any(self._unsaved.values()):
            return
        with self._locked(), contextlib.suppress(*(OSError,) * self._is_cache):  # it may be read-only
            for record, rows in self._unsaved.items():
                if rows:
                    create_table(self._connection, "unsaved", record, rows)
                    self._add_part(record, "FROM unsaved")
                if self._is_cache and len(parts := self.parts(record)) > _MOST_CACHE_PARTS:
                    self._replace(record, parts, f"FROM {parquet(parts, by_name=True)}")
        self._unsaved = {record: [] for record in TABLES}

    def observation_ids(
        self, folder_ids: list[str], setup_ids: Collection[str]
    ) -> dict[tuple[str, str], str]:
        rows = self._select(ObservedFolder, "*", "folder_id", folder_ids)
        return {
            (row.folder_id, row.setup_id): row.observation_id for row in rows if row.setup_id in setup_ids
        }

    def observations(self, ids: Collection[str]) -> list[Observation]:
        """Without their texts, the latest last."""
        rows = self._select(Observation, f"* EXCLUDE ({', '.join(TEXT_FIELDS)})", "observation_id", ids)
        return sorted(rows, key=lambda row: row.observed_at)

    def comparisons(self, side: Literal["before_id", "after_id"], ids: Collection[str]) -> list[Comparison]:
        """Those that have one of these observations on that side, the latest last."""
        return sorted(self._select(Comparison, "*", side, ids), key=lambda row: row.compared_at)

    def parts(self, record: type[msgspec.Struct]) -> list[Path]:
        folder = self._root / TABLES[record]
        return sort_parts(folder)[0] if self._is_cache else sound_parts(folder)

    def keep_only(self, fileset_ids: set[str]) -> None:
        """Drops the results that speak for none of these files."""
        # Listed first, so that a part which is added meanwhile stays.
        parts = {record: self.parts(record) for record in TABLES}
        create_observation_views(self._connection, self._root)
        set_variables(self._connection, filesets=json.dumps(sorted(fileset_ids)))
        self._connection.execute(script("prune_observations"))
        for record, table in TABLES.items():
            if len(self._connection.table(f"kept_{table}")) < len(self._connection.view(f"stored_{table}")):
                self._replace(record, parts[record], f"FROM kept_{table}")

    def _replace(self, record: type[msgspec.Struct], parts: list[Path], query: str) -> None:
        self._add_part(record, query)
        for path in parts:
            receipt_of(path).unlink(missing_ok=True)
            path.unlink()

    def _select(self, record: type[Record], columns: str, key: str, values: Collection[str]) -> list[Record]:
        with self._locked():
            if not values or not (parts := self.parts(record)):
                return []
            wanted = "SELECT unnest(from_json($wanted, '[\"VARCHAR\"]'))"
            sql = f"SELECT {columns} FROM {parquet(parts, by_name=True)} WHERE {key} IN ({wanted})"
            rows = self._connection.execute(
                f"SELECT to_json(found) FROM ({sql}) AS found", {"wanted": json.dumps([*values])}
            )
            return [msgspec.json.decode(text, type=record) for (text,) in rows.fetchall()]

    def _add_part(self, record: type[msgspec.Struct], query: str) -> None:
        folder = self._root / TABLES[record]
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"{uuid.uuid4().hex[:16]}.parquet"
        draft = path.with_name(f".{path.name}")
        draft.touch()  # so that a read-only folder raises an OSError
        try:
            copied = self._connection.execute(
                f"COPY ({query}) TO ? (FORMAT parquet, COMPRESSION zstd)", [str(draft)]
            )
            part = Part(path.name, copied.fetchall()[0][0], checksum(draft))
            write_atomically(path, draft.read_bytes())
            write_atomically(receipt_of(path), msgspec.json.encode(part))
        finally:
            draft.unlink()

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        """Several commands may share a cache, and one of them may be joining its parts."""
        with contextlib.ExitStack() as stack:
            if self._is_cache:
                with contextlib.suppress(OSError):
                    self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
                    stack.enter_context(filelock.FileLock(self._root / "lock"))
            yield


def sound_parts(folder: Path) -> list[Path]:
    parts, flaws = sort_parts(folder)
    if flaws:
        raise DamagedStoreError(
            f"results of real loads are lost: {flaws[0]}. Restore it, or delete it and the .json of its name."
        )
    return parts


def create_observation_views(connection: Connection, root: Path) -> None:
    """One view for each table, such as `stored_observations`. It has its columns even with no part."""
    for record, table in TABLES.items():
        create_table(connection, f"no_{table}", record, [])
        parts = sound_parts(root / table)
        stored = f"UNION ALL BY NAME FROM {parquet(parts, by_name=True)}" if parts else ""
        connection.execute(f"CREATE OR REPLACE TEMPORARY VIEW stored_{table} AS FROM no_{table} {stored}")
