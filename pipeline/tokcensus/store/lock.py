"""Lets one process at a time write crawls to a store."""

import contextlib
import sqlite3
from collections.abc import Iterator

import filelock

from tokcensus.errors import TokcensusError
from tokcensus.store.layout import Store


@contextlib.contextmanager
def writing(store: Store) -> Iterator[None]:
    """The system drops the lock when the process dies, however it dies."""
    store.manifests()  # refuses a newer format before anything is written
    try:
        store.root.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(store.root / "crawl.lock", timeout=0):
            yield
    except filelock.Timeout:
        raise TokcensusError(
            f"another crawl is already running on {store.root} and holds its lock; "
            "wait for it, or use another --store"
        ) from None
    except (OSError, sqlite3.OperationalError) as error:
        raise TokcensusError(
            f"cannot write to {store.root}: {error}. Finished work is kept; the same command resumes."
        ) from None
    except sqlite3.DatabaseError as error:
        raise TokcensusError(
            f"the unfinished crawl in {store.work} is damaged ({error}); delete that folder"
        ) from None
