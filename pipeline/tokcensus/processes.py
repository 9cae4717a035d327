"""A pool of processes, one a core, that do not outlive this one."""

import contextlib
import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor

import loky

from tokcensus.errors import TokcensusError

_MAX_WORKERS = 8


def worker_count() -> int:
    return min(int(loky.cpu_count()), _MAX_WORKERS)


@contextlib.contextmanager
def worker_pool() -> Iterator[Executor]:
    """loky starts fresh processes, as DuckDB's threads require, and does not run the user's script again."""
    with _without_working_folder_on_path():
        pool = loky.ProcessPoolExecutor(worker_count(), initializer=_start, initargs=(os.getpid(),))
    try:
        with _deaf_to_ctrl_c(), _without_working_folder_on_path():
            pool.submit(os.getpid)  # the first job starts them all
        yield pool
    except BrokenExecutor:
        raise TokcensusError("a worker process died; the machine may have run out of memory") from None
    finally:
        pool.shutdown(kill_workers=True)


@contextlib.contextmanager
def _without_working_folder_on_path() -> Iterator[None]:
    """loky starts Python with -m and -c, which would import a random.py that lies in a cloned model."""
    before = os.environ.get("PYTHONSAFEPATH", "")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        os.environ["PYTHONSAFEPATH"] = before
        if not before:
            del os.environ["PYTHONSAFEPATH"]


@contextlib.contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Processes started meanwhile stay so, and leave a Ctrl-C to their parent."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(parent_id: int) -> None:
    """A killed parent cannot stop its pool, whose processes would wait for work for ever."""

    def wait() -> None:
        while os.getppid() == parent_id:
            time.sleep(0.5)
        os._exit(1)

    gc.set_threshold(100_000)
    threading.Thread(target=wait, daemon=True).start()
