"""Verifies the chosen representatives under each build, and stores the results."""

import asyncio
import contextlib
import os
import shutil
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from tokcensus.analysis.survey import Survey
from tokcensus.crawl.tasks import all_of
from tokcensus.errors import TokcensusError
from tokcensus.hub.client import HubClient, OversizeError
from tokcensus.hub.download import Downloader
from tokcensus.hub.errors import RefusedError, TransientError
from tokcensus.sql import Row
from tokcensus.store.blobs import BlobStore
from tokcensus.store.parquet import add_part, to_frame
from tokcensus.store.verifications import Verification
from tokcensus.verify.environments import Build
from tokcensus.verify.files import needs_download, write_folder
from tokcensus.verify.sandbox import Limits, Worker

_SAVE_EVERY = 50
_MAX_LANES = 8


def verify_chosen(survey: Survey, chosen: list[Row], builds: list[Build], limits: Limits) -> int:
    """Load the rows of `verify_inputs` that have no cached result. Returns how many loads that took."""
    jobs = [
        (row, missing)
        for row in chosen
        if (missing := [build for build in builds if build.id not in row["build_ids"]])
    ]
    with tempfile.TemporaryDirectory(prefix="tokcensus-") as scratch:
        asyncio.run(_Run(survey, Path(scratch), limits).all(jobs))
    return sum(len(missing) for _, missing in jobs)


class _Run:
    def __init__(self, survey: Survey, scratch: Path, limits: Limits) -> None:
        self._survey, self._scratch, self._limits = survey, scratch, limits
        self._blobs = BlobStore(survey.store.blobs)
        self._downloader: Downloader | None = None
        self._unsaved: list[Verification] = []

    async def all(self, jobs: list[tuple[Row, list[Build]]]) -> None:
        queue = enumerate(jobs, 1)

        async def lane(stack: contextlib.AsyncExitStack) -> None:
            workers: dict[Build, Worker] = {}
            for number, (row, builds) in queue:
                for build in set(builds) - workers.keys():
                    workers[build] = Worker(build, self._scratch, self._limits)
                    stack.push_async_callback(workers[build].stop)
                await self._verify(row, str(number), {build: workers[build] for build in builds})
                if len(self._unsaved) >= _SAVE_EVERY:
                    self._save()
                    print(f"{number:,}/{len(jobs):,} variants", file=sys.stderr)

        async with contextlib.AsyncExitStack() as stack:
            stack.callback(self._save)
            if any(needs_download(row) for row, _ in jobs):
                self._downloader = Downloader(await stack.enter_async_context(self._client()), self._blobs)
            await all_of(lane(stack) for _ in range(min(os.cpu_count() or 1, _MAX_LANES)))

    def _client(self) -> HubClient:
        client, crawled = HubClient(), self._survey.manifest.scope.endpoint
        if client.endpoint != crawled:
            raise TokcensusError(
                f"this crawl came from {crawled}; set HF_ENDPOINT to that to fetch its full files"
            )
        return client

    async def _verify(self, row: Row, folder: str, workers: dict[Build, Worker]) -> None:
        problem = None
        try:
            await write_folder(row, self._scratch / folder, self._blobs, self._downloader)
        except (RefusedError, TransientError, OversizeError) as error:
            problem = {"outcome": "not_fetched", "error": str(error)}
        for build, worker in workers.items():
            result = problem or await worker.ask("load", folder)
            stamp = {"fileset_id": row["fileset_id"], "transformers": build.label, "build_id": build.id}
            stamp["verified_at"] = datetime.now(UTC).isoformat(timespec="microseconds")
            self._unsaved.append(msgspec.convert(stamp | result, Verification))
        shutil.rmtree(self._scratch / folder)

    def _save(self) -> None:
        if self._unsaved:
            add_part(self._survey.store.verified, to_frame(Verification, self._unsaved))
            self._unsaved = []
