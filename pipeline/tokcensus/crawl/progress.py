"""Shows a crawl's progress: a live bar on a terminal, plain lines elsewhere."""

import asyncio
import contextlib
import sys
import time
from collections.abc import AsyncIterator
from datetime import timedelta

from tokcensus.hub.client import HubClient

_LOG_SECONDS = 10


class Progress:
    def __init__(self, client: HubClient) -> None:
        self._client = client
        self._listed = self.done = self._done_at_start = 0
        self._total: int | None = None
        self._started = time.monotonic()

    def listed(self, count: int) -> None:
        self._listed = count

    def start_fetching(self, done: int, total: int) -> None:
        self.done = self._done_at_start = done
        self._total, self._started = total, time.monotonic()

    @property
    def line(self) -> str:
        parts = [
            f"{self._listed:,} rows listed" if self._total is None else f"{self.done:,}/{self._total:,} repos"
        ]
        for bucket, limiter in self._client.limiters.items():
            if limiter.quota is not None:
                parts.append(f"{bucket} quota left {limiter.quota.remaining:,}")
        if wait := self._client.seconds_blocked:
            parts.append(f"waiting {wait:.0f} s for quota")
        if self._total is not None and self._done_at_start < self.done < self._total:
            pace = (time.monotonic() - self._started) / (self.done - self._done_at_start)
            parts.append(f"ETA {timedelta(seconds=round(max(pace * (self._total - self.done), wait)))}")
        return ", ".join(parts)

    @contextlib.asynccontextmanager
    async def shown(self) -> AsyncIterator[None]:
        task = asyncio.create_task(self._draw() if sys.stderr.isatty() else self._log())
        try:
            yield
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)
        print(self.line, file=sys.stderr)

    async def _log(self) -> None:
        logged_at, was_waiting = time.monotonic(), False
        while True:
            await asyncio.sleep(0.5)
            if time.monotonic() - logged_at >= _LOG_SECONDS * (6 if was_waiting else 1) or (
                self._client.seconds_blocked and not was_waiting
            ):
                print(self.line, file=sys.stderr, flush=True)
                logged_at = time.monotonic()
            was_waiting = self._client.seconds_blocked > 0

    async def _draw(self) -> None:
        from rich import console, progress

        columns = progress.BarColumn(bar_width=16), progress.TextColumn("{task.description}", markup=False)
        with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
            task = bar.add_task("", total=None)
            while True:
                bar.update(task, description=self.line, completed=self.done, total=self._total)
                await asyncio.sleep(0.2)
