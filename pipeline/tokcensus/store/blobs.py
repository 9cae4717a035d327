"""Raw files, once for each distinct content, in Parquet parts."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl
from cachetools import LRUCache

from tokcensus.files.records import Blob
from tokcensus.store.parquet import add_part, read, remove_part
from tokcensus.store.parts import DamagedStoreError, sort_parts

PART_BYTES = 32 * 2**20
_GROUP_ROWS = 256
_CACHE_BYTES = 96 * 2**20
_SCHEMA = {"key": pl.String, "data": pl.Binary, "tail": pl.Binary}

# For each key: its part, and the first row of its row group.
Places = dict[str, tuple[Path, int]]


def blob_bytes(blob: Blob) -> int:
    return len(blob.data) + len(blob.tail or b"")


class BlobReader:
    """Reads a row group at a time: files fetched together are usually wanted together."""

    def __init__(self, places: Places) -> None:
        self._places = places
        self._cache: LRUCache[tuple[Path, int], dict[str, Blob]] = LRUCache(
            _CACHE_BYTES, getsizeof=lambda group: min(sum(map(blob_bytes, group.values())), _CACHE_BYTES)
        )

    def get(self, key: str) -> Blob:
        place = part, start = self._places[key]
        if (group := self._cache.get(place)) is None:
            rows = read(part, lambda blobs: blobs.slice(start, _GROUP_ROWS)).iter_rows()
            group = self._cache[place] = {row[0]: Blob(*row) for row in rows}
        return group[key]


class BlobStore(BlobReader):
    """A damaged part counts as absent, so that a crawl fetches its files again."""

    def __init__(self, directory: Path) -> None:
        super().__init__({})
        self._directory = directory
        parts, self._flaws = sort_parts(directory)
        for part in parts:
            try:
                self._index(part, read(part, lambda blobs: blobs.select("key"))["key"].to_list())
            except DamagedStoreError as error:
                self._flaws.append(str(error))

    def __contains__(self, key: str) -> bool:
        return key in self._places

    def get(self, key: str) -> Blob:
        self.places([key])
        return super().get(key)

    def places(self, keys: Iterable[str]) -> Places:
        try:
            return {key: self._places[key] for key in keys}
        except KeyError as error:
            cause = "; ".join(self._flaws) or f"no part of {self._directory} holds it"
            raise DamagedStoreError(
                f"the store has lost the raw file {error.args[0]}: {cause}. "
                "Restore it, or crawl again, which fetches what is lost."
            ) from None

    def add(self, blob: Blob) -> None:
        self.add_part([blob])

    def add_part(self, blobs: list[Blob]) -> None:
        if blobs := [blob for blob in blobs if blob.key not in self]:
            columns = {name: [getattr(blob, name) for blob in blobs] for name in _SCHEMA}
            part = add_part(self._directory, pl.DataFrame(columns, schema=_SCHEMA), _GROUP_ROWS)
            self._index(part, columns["key"])

    def keep_only(self, content_ids: set[str]) -> None:
        """Keep the blobs, whole or ends, of these contents. A new part comes before the old one goes."""
        for part in sort_parts(self._directory)[0]:
            try:
                keys = read(part, lambda blobs: blobs.select("key"))["key"]
            except DamagedStoreError:
                continue
            # A prune that was cut short may have left a key in two parts.
            is_kept = [key.partition(":")[0] in content_ids and self._places[key][0] == part for key in keys]
            if all(is_kept):
                continue
            if any(is_kept):
                add_part(self._directory, read(part).filter(is_kept), _GROUP_ROWS)
            remove_part(part)

    def _index(self, part: Path, keys: list[str]) -> None:
        for start in range(0, len(keys), _GROUP_ROWS):
            self._places.update(dict.fromkeys(keys[start : start + _GROUP_ROWS], (part, start)))
