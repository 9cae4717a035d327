"""Where things lie in a store, and which of its snapshots are whole."""

import os
import re
from pathlib import Path

import msgspec

from tokcensus.errors import TokcensusError
from tokcensus.store.exports import Export, is_export, open_export
from tokcensus.store.manifest import FORMAT_VERSION, Manifest
from tokcensus.store.older_formats.snapshots import format_1_flaw, format_1_parts
from tokcensus.store.parts import DamagedStoreError, flaw

MANIFEST = "manifest.json"
# Begins the names of a snapshot's parts for the declared bases that lie outside the crawl.
BASES = "base_"
ONLY_READ = "is an export. It has no raw files and can only be read; this command needs a store of your own"


class _Versioned(msgspec.Struct):
    format_version: int


class Store:
    def __init__(self, root: str | os.PathLike[str]) -> None:
        if is_export(root):
            raise TokcensusError(f"{re.sub('^hf:/+', 'hf://', os.fspath(root))} {ONLY_READ}")
        self.root = Path(root).expanduser().absolute()
        self.blobs = self.root / "blobs"
        self.snapshots = self.root / "snapshots"
        self.derived = self.root / "derived"
        self.observations = self.root / "observations"
        self.work = self.root / "work"
        self.reported = self.root / "reported.json"

    def manifests(self) -> list[Manifest]:
        """The finished crawls, oldest first. A garbled manifest is skipped, unless it may be the latest."""
        found, garbled = self._read_manifests()
        for snapshot_id, error in garbled.items():
            if not found or snapshot_id > found[-1].snapshot_id:
                raise error
        return found

    def garbled_manifests(self) -> dict[str, DamagedStoreError]:
        return self._read_manifests()[1]

    def manifest(self, snapshot_id: str | None = None) -> Manifest:
        manifests, garbled = self._read_manifests() if snapshot_id else (self.manifests(), {})
        if snapshot_id in garbled:
            raise garbled[snapshot_id]
        if not manifests:
            raise TokcensusError(
                f"the store {self.root} holds no finished crawl; run `tokcensus crawl`, or `make demo` "
                "and then pass --store data/demo"
            )
        if snapshot_id is None:
            return manifests[-1]
        for manifest in manifests:
            if manifest.snapshot_id == snapshot_id:
                return manifest
        raise TokcensusError(f"no snapshot {snapshot_id!r} in {self.root}; `tokcensus snapshots` lists them")

    def parts(self, manifest: Manifest, table: str) -> list[Path]:
        folder = self.snapshots / manifest.snapshot_id
        if manifest.parts or table.startswith(BASES):
            return [folder / part.name for part in manifest.parts if part.name.startswith(f"{table}-")]
        return format_1_parts(folder, table, manifest.repo_count)

    def damage(self, manifest: Manifest) -> DamagedStoreError | None:
        folder = self.snapshots / manifest.snapshot_id
        paths = [*self.parts(manifest, "repos"), *self.parts(manifest, "folders")]
        flaws = (
            (flaw(folder, part) for part in manifest.parts) if manifest.parts else map(format_1_flaw, paths)
        )
        if found := next(filter(None, flaws), None):
            return _damaged_snapshot(found)
        return None

    def whole_manifests(self) -> list[Manifest]:
        return [manifest for manifest in self.manifests() if self.damage(manifest) is None]

    def _read_manifests(self) -> tuple[list[Manifest], dict[str, DamagedStoreError]]:
        found, garbled = [], {}
        for path in self.snapshots.glob(f"*/{MANIFEST}"):
            try:
                text = path.read_bytes()
                if (version := msgspec.json.decode(text, type=_Versioned).format_version) > FORMAT_VERSION:
                    raise TokcensusError(
                        f"{self.root} is in store format {version}, newer than the format {FORMAT_VERSION} "
                        "that this tokcensus reads; upgrade tokcensus"
                    )
                found.append(msgspec.json.decode(text, type=Manifest))
            except FileNotFoundError:
                continue  # pruned just now
            except msgspec.DecodeError as error:
                garbled[path.parent.name] = _damaged_snapshot(f"{path} is not a manifest ({error})")
        return sorted(found, key=lambda manifest: manifest.sequence), garbled


def open_to_read(store: str | os.PathLike[str]) -> Store | Export:
    return open_export(store) if is_export(store) else Store(store)


def _damaged_snapshot(cause: str) -> DamagedStoreError:
    return DamagedStoreError(f"a snapshot is damaged: {cause}. Restore the file, or delete its folder.")
