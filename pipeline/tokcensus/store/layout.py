"""Where things lie in a store, and how they are written so that a reader never sees half of one."""

import contextlib
import os
import sqlite3
import uuid
from collections.abc import Iterator
from pathlib import Path

import msgspec

from tokcensus.errors import TokcensusError
from tokcensus.store.manifest import FORMAT_VERSION, Manifest

MANIFEST = "manifest.json"


class _Versioned(msgspec.Struct):
    format_version: int


class Store:
    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.root = Path(root).expanduser().absolute()
        self.blobs = self.root / "blobs"
        self.snapshots = self.root / "snapshots"
        self.derived = self.root / "derived"
        self.verified = self.root / "verified"
        self.work = self.root / "work"
        self.reported = self.root / "reported.json"

    def manifests(self) -> list[Manifest]:
        """The finished crawls, oldest first."""
        found = []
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
                raise TokcensusError(f"{path} is damaged: {error}") from None
        return sorted(found, key=lambda manifest: manifest.sequence)

    def manifest(self, snapshot_id: str | None = None) -> Manifest:
        manifests = self.manifests()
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
        parts = sorted((self.snapshots / manifest.snapshot_id).glob(f"{table}-*.parquet"))
        if not parts:
            raise TokcensusError(f"snapshot {manifest.snapshot_id} is damaged: its {table} files are missing")
        return parts

    def damaged(self, cause: str) -> TokcensusError:
        return TokcensusError(
            f"cannot read the store {self.root}: {cause}. "
            "If the damaged file is under derived/, delete that folder; it is rebuilt."
        )

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the one writer's lock. The system drops it when the process dies, however it dies."""
        # Both are slow to import, and `check` never writes.
        import filelock

        from tokcensus.store.parquet import naming_damage

        self.manifests()  # refuses a newer format before anything is written
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(self.root / "crawl.lock", timeout=0), naming_damage(self):
                yield
        except filelock.Timeout:
            raise TokcensusError(
                f"another crawl is already running on {self.root} and holds its lock; "
                "wait for it, or use another --store"
            ) from None
        except (OSError, sqlite3.OperationalError) as error:
            raise TokcensusError(
                f"cannot write to {self.root}: {error}. Finished work is kept; the same command resumes."
            ) from None
        except sqlite3.DatabaseError as error:
            raise TokcensusError(
                f"the unfinished crawl in {self.work} is damaged ({error}); delete that folder"
            ) from None


def write_atomically(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with temporary.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def new_part(directory: Path) -> Path:
    return directory / f"{uuid.uuid4().hex[:16]}.parquet"


def parts_in(directory: Path) -> list[Path]:
    return sorted(directory.glob("*.parquet"))
