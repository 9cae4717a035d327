"""Raw files, once for each distinct content, in Parquet parts.

A large tokenizer.json is a row that lists its sections, each of which is a row too, and is held once.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl
from cachetools import LRUCache

from tokcensus.files.records import Blob, git_blob_id
from tokcensus.files.sections import split
from tokcensus.store.older_formats.blobs import with_current_columns
from tokcensus.store.parquet import add_part, read, remove_part
from tokcensus.store.parts import DamagedStoreError, sort_parts

_PART_BYTES = 32 * 2**20
# Small rows are read in groups, since files fetched together are usually wanted together.
_GROUP_ROWS = 256
_LARGE_BYTES = 128 * 1024
_CACHE_BYTES = 96 * 2**20
_SCHEMA = pl.Schema({"key": pl.String(), "data": pl.Binary(), "sections": pl.List(pl.String)})


class BlobRow(NamedTuple):
    key: str
    data: bytes
    # The keys of the rows whose data, joined, make this file.
    sections: list[str] | None = None

    @property
    def is_large(self) -> bool:
        return len(self.data) >= _LARGE_BYTES


class RowGroup(NamedTuple):
    part: Path
    start: int
    length: int


class Places(NamedTuple):
    """Where some blobs lie. A worker process needs no more to read them."""

    groups: dict[str, RowGroup]
    sections: dict[str, list[str]]

    def row_keys(self, key: str) -> list[str]:
        return self.sections.get(key) or [key]


class BlobReader:
    def __init__(self, places: Places) -> None:
        self._places = places
        self._cache: LRUCache[RowGroup, dict[str, bytes]] = LRUCache(
            _CACHE_BYTES, getsizeof=lambda rows: min(sum(map(len, rows.values())), _CACHE_BYTES)
        )

    def get(self, key: str) -> Blob:
        return Blob(key, b"".join(map(self._row_data, self._places.row_keys(key))))

    def _row_data(self, key: str) -> bytes:
        group = self._places.groups[key]
        if (rows := self._cache.get(group)) is None:
            frame = _read_columns(
                group.part, "key", "data", rows=slice(group.start, group.start + group.length)
            )
            rows = self._cache[group] = dict(frame.iter_rows())
        return rows[key]


class BlobStore(BlobReader):
    """A damaged part counts as absent, so that a crawl fetches its files again."""

    def __init__(self, directory: Path) -> None:
        super().__init__(Places({}, {}))
        self._directory = directory
        self._sections_by_hint: defaultdict[str, list[str]] = defaultdict(list)
        self._staged: dict[str, BlobRow] = {}
        self._staged_bytes = 0
        parts, self._flaws = sort_parts(directory)
        for part in parts:
            try:
                rows = _read_columns(part, "key", "sections", "is_large")
            except DamagedStoreError as error:
                self._flaws.append(str(error))
                continue
            keys = rows["key"].to_list()
            self._place(part, keys, 1 if rows["is_large"].any() else _GROUP_ROWS)
            self._places.sections.update(rows.select("key", "sections").drop_nulls().iter_rows())
            self._note_hints(keys)

    def __contains__(self, key: str) -> bool:
        return all(map(self._has_row, self._places.row_keys(key)))

    def get(self, key: str) -> Blob:
        self._require(key)
        return super().get(key)

    def sections(self, hint: str) -> Iterator[bytes]:
        return map(self._row_data, self._sections_by_hint.get(hint, []))

    def places(self, keys: Iterable[str]) -> Places:
        found = Places({}, {})
        for key in keys:
            self._require(key)
            found.groups.update({row: self._places.groups[row] for row in self._places.row_keys(key)})
            if key in self._places.sections:
                found.sections[key] = self._places.sections[key]
        return found

    def add(self, blob: Blob) -> None:
        self.stage(self.new_rows(blob))
        self.flush()

    def new_rows(self, blob: Blob) -> list[BlobRow]:
        """The rows that the store lacks in order to hold this blob."""
        if blob.key in self:
            return []
        rows = [BlobRow(f"{hint}/{git_blob_id(data)}", data) for hint, data in split(blob.data)]
        rows.append(
            BlobRow(blob.key, b"", [row.key for row in rows]) if rows else BlobRow(blob.key, blob.data)
        )
        return [row for row in rows if not self._has_row(row.key)]

    def stage(self, rows: Iterable[BlobRow]) -> None:
        """Holds the rows in memory until `flush`."""
        for row in rows:
            if not self._has_row(row.key):
                self._staged[row.key] = row
                self._staged_bytes += len(row.data)
                self._note_hints([row.key])
                if row.sections:
                    self._places.sections[row.key] = row.sections

    @property
    def should_flush(self) -> bool:
        return self._staged_bytes >= _PART_BYTES

    def flush(self) -> None:
        for is_large in (True, False):
            if rows := [row for row in self._staged.values() if row.is_large == is_large]:
                frame = pl.DataFrame(dict(zip(_SCHEMA, zip(*rows, strict=True), strict=True)), _SCHEMA)
                part = self._write(frame.with_columns(is_large=is_large))
                self._place(part, [row.key for row in rows], 1 if is_large else _GROUP_ROWS)
        self._staged, self._staged_bytes = {}, 0

    def keep_only(self, content_ids: set[str]) -> None:
        """Deletes all but the blobs of these contents and their sections."""
        used = content_ids.union(*(self._places.row_keys(key) for key in content_ids))
        for part in sort_parts(self._directory)[0]:
            try:
                keys = _read_columns(part, "key")["key"]
            except DamagedStoreError:
                continue
            # A new part is written before the old one goes, so an interrupted prune leaves a key in both.
            is_kept = [
                key.partition(":")[0] in used and self._places.groups[key].part == part for key in keys
            ]
            if all(is_kept):
                continue
            if any(is_kept):
                self._write(read(part, with_current_columns).filter(is_kept))
            remove_part(part)

    def _has_row(self, key: str) -> bool:
        return key in self._places.groups or key in self._staged

    def _row_data(self, key: str) -> bytes:
        return self._staged[key].data if key in self._staged else super()._row_data(key)

    def _require(self, key: str) -> None:
        if key not in self:
            cause = "; ".join(self._flaws) or f"no part of {self._directory} holds it"
            raise DamagedStoreError(
                f"the store has lost the raw file {key}: {cause}. "
                "Restore it, or crawl again, which fetches what is lost."
            )

    def _write(self, rows: pl.DataFrame) -> Path:
        return add_part(self._directory, rows, 1 if rows["is_large"].any() else _GROUP_ROWS)

    def _place(self, part: Path, keys: list[str], group_rows: int) -> None:
        for start in range(0, len(keys), group_rows):
            group = RowGroup(part, start, group_rows)
            self._places.groups.update(dict.fromkeys(keys[start : start + group_rows], group))

    def _note_hints(self, keys: list[str]) -> None:
        for key in keys:
            if "/" in key:
                self._sections_by_hint[key.partition("/")[0]].append(key)


def _read_columns(part: Path, *columns: str, rows: slice = slice(None)) -> pl.DataFrame:
    return read(part, lambda blobs: with_current_columns(blobs[rows]).select(columns))
