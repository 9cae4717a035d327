"""Raw files, once for each distinct content, in Parquet parts."""

from pathlib import Path

import polars as pl
from cachetools import LRUCache

from tokcensus.errors import TokcensusError
from tokcensus.files.records import Blob
from tokcensus.store.layout import new_part, parts_in
from tokcensus.store.parquet import scan, write_part

PART_BYTES = 32 * 2**20
_GROUP_ROWS = 256
_CACHE_BYTES = 96 * 2**20
_SCHEMA = {"key": pl.String, "data": pl.Binary, "tail": pl.Binary}


def blob_bytes(blob: Blob) -> int:
    return len(blob.data) + len(blob.tail or b"")


class BlobStore:
    """Reads a row group at a time: files fetched together are usually wanted together."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._groups: dict[str, tuple[Path, int]] = {}
        self._cache: LRUCache[tuple[Path, int], dict[str, Blob]] = LRUCache(
            _CACHE_BYTES, getsizeof=lambda group: min(sum(map(blob_bytes, group.values())), _CACHE_BYTES)
        )
        for part in parts_in(directory):
            self._index(part, scan([part]).select("key").collect()["key"].to_list())

    def __contains__(self, key: str) -> bool:
        return key in self._groups

    def get(self, key: str) -> Blob:
        if (place := self._groups.get(key)) is None:
            raise TokcensusError(f"the store is damaged: {self._directory} lacks the file {key}")
        if (group := self._cache.get(place)) is None:
            rows = scan([place[0]]).slice(place[1], _GROUP_ROWS).collect().iter_rows()
            group = self._cache[place] = {row[0]: Blob(*row) for row in rows}
        return group[key]

    def add(self, blob: Blob) -> None:
        self.add_part([blob])

    def add_part(self, blobs: list[Blob]) -> None:
        blobs = [blob for blob in blobs if blob.key not in self]
        if blobs:
            part = new_part(self._directory)
            columns = {name: [getattr(blob, name) for blob in blobs] for name in _SCHEMA}
            write_part(part, pl.DataFrame(columns, schema=_SCHEMA), _GROUP_ROWS)
            self._index(part, columns["key"])

    def _index(self, part: Path, keys: list[str]) -> None:
        for start in range(0, len(keys), _GROUP_ROWS):
            self._groups.update(dict.fromkeys(keys[start : start + _GROUP_ROWS], (part, start)))


def drop_unreferenced(directory: Path, content_ids: pl.Series) -> None:
    """Keep the blobs, whole or ends, of these contents. A new part is in place before the old one goes."""
    is_kept = pl.col("key").str.split(":").list.first().is_in(content_ids.implode())
    for part in parts_in(directory):
        if scan([part]).select(is_kept.all()).collect().item():
            continue
        kept = scan([part]).filter(is_kept).collect()
        if kept.height:
            write_part(new_part(directory), kept, _GROUP_ROWS)
        part.unlink()
