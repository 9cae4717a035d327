"""Caches a step's output in a folder. A folder whose checksums do not match is rebuilt."""

import atexit
import contextlib
import functools
import shutil
import tempfile
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec

from tokcensus.store.layout import Store
from tokcensus.store.parts import checksum

_RECEIPT = "checksums.json"


def is_whole(folder: Path, table: str | None = None) -> bool:
    """Whether a folder's tables match their checksums; with `table`, whether that one does."""
    try:
        receipt = _receipt(folder)
        wanted = [table] if table else receipt
        return all(checksum(table_path(folder, name)) == receipt.get(name) for name in wanted)
    except (OSError, msgspec.DecodeError):
        return False


def table_path(folder: Path, table: str) -> Path:
    return folder / f"{table}.parquet"


def tables_in(folder: Path) -> list[str]:
    return list(_receipt(folder))


def _receipt(folder: Path) -> dict[str, str]:
    return msgspec.json.decode((folder / _RECEIPT).read_bytes(), type=dict[str, str])


def whole_folders(step: Path) -> list[Path]:
    """Gives a step's sound folders and deletes the rest. The caller holds the lock."""
    whole = []
    for folder in sorted(step.glob("*/")):
        if not folder.name.startswith(".") and is_whole(folder):
            whole.append(folder)
        else:
            shutil.rmtree(folder)
    return whole


@contextlib.contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """A draft to write tables to, which takes the folder's place once it is complete."""
    draft = folder.with_name(f".{uuid.uuid4().hex}")
    draft.mkdir(parents=True)
    try:
        yield draft
        receipt = {path.stem: checksum(path) for path in sorted(draft.glob("*.parquet"))}
        (draft / _RECEIPT).write_bytes(msgspec.json.encode(receipt))
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def kept(store: Store, name: Path, make: Callable[[Path, Path], None]) -> Path:
    """The folder of this name under derived/. Unless it is whole, `make(derived, draft)` fills it."""
    if is_whole(store.derived / name):
        return store.derived / name
    with locked(store) as root:
        if not is_whole(root / name):
            with filling(root / name) as draft:
                make(root, draft)
        return root / name


@contextlib.contextmanager
def locked(store: Store) -> Iterator[Path]:
    """Locks derived/ and gives it, or a temporary stand-in if the store is read-only."""
    import filelock  # slow to import, and a store that is up to date never needs it

    root = store.derived
    try:
        root.mkdir(exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:
        root = _stand_in(store.root)
    with filelock.FileLock(root / "derive.lock"):
        yield root


@functools.cache
def _stand_in(_store: Path) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="tokcensus-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
