"""Holds the lookup's data as gzipped JSON: in the page itself, or in files that it loads on demand."""

import base64
import gzip
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from tokcensus.processes import worker_count
from tokcensus.store.manifest import Manifest

FOLDER = "report-data"
_MOST_REPOS_IN_A_PAGE = 50_000


class Chunks:
    """Collects the lookup's data. Its files are scripts, which a page on disk can load."""

    def __init__(self, manifest: Manifest, out: Path) -> None:
        self.is_in_page = manifest.repo_count <= _MOST_REPOS_IN_A_PAGE
        self._folder, self._crawl = out / FOLDER, manifest.snapshot_id
        self._held: dict[str, str] = {}
        self._pool = ThreadPoolExecutor(worker_count())
        self._running: deque[Future[None]] = deque()
        for earlier in self._folder.glob("*.js"):
            earlier.unlink()
        if not self.is_in_page:
            self._folder.mkdir(exist_ok=True)

    def add(self, name: str, json: bytes) -> None:
        self._running.append(self._pool.submit(self._pack, name, json))
        if len(self._running) > 2 * worker_count():  # or they would all wait in memory
            self._running.popleft().result()

    def finish(self) -> dict[str, str]:
        """Gives the chunks that go into the page itself."""
        with self._pool:
            for packing in self._running:
                packing.result()
        return dict(sorted(self._held.items()))

    def _pack(self, name: str, json: bytes) -> None:
        text = base64.b64encode(gzip.compress(json, 6 if self.is_in_page else 2, mtime=0)).decode()
        if self.is_in_page:
            self._held[name] = text
        else:
            script = f'receiveChunk("{self._crawl}", "{name}", "{text}");\n'
            (self._folder / f"{name}.js").write_text(script, encoding="ascii")
