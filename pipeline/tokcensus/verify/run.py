"""Works through the cases that lack a result, several at a time, and stores what comes of them."""

import contextlib
import os
import shutil
import sys
import time
from collections.abc import Sequence
from functools import partial

from tokcensus.builds.load_folder import LoadFolder, lay_out, load_folder_of
from tokcensus.builds.workers import WorkerPool
from tokcensus.errors import TokcensusError
from tokcensus.hub.client import HubClient
from tokcensus.hub.download import Downloader
from tokcensus.hub.errors import RefusedError
from tokcensus.query.sql import Row
from tokcensus.query.survey import Survey
from tokcensus.store.blobs import BlobStore
from tokcensus.store.parquet import add_part, to_frame
from tokcensus.store.verifications import Comparison, Verification, comparisons_folder
from tokcensus.tasks import all_of
from tokcensus.verify.case import Case, Plan
from tokcensus.verify.files import gather_files, needs_download

_SAVE_EVERY = 50
_MAX_LANES = 8
# A further lane must import transformers again, which takes as long as about so many cases.
_CASES_A_LANE = 20

# A row of `verify_inputs`, and its cached results by build id.
Job = tuple[Row, dict[str, Verification]]


class Run:
    def __init__(self, survey: Survey, plan: Plan, crew: WorkerPool) -> None:
        self._survey, self._plan, self._crew = survey, plan, crew
        self._blobs = BlobStore(survey.store.blobs)
        self._downloader: Downloader | None = None
        self._verifications: list[Verification] = []
        self._comparisons: list[Comparison] = []
        self.loads_run = 0

    async def all(self, jobs: Sequence[Job], deadline: float) -> None:
        """No case is begun after `deadline`, which is on the monotonic clock."""
        queue = enumerate(jobs, 1)

        async def lane(number: int) -> None:
            for position, job in queue:
                if time.monotonic() >= deadline:
                    break
                await self._verify(job, str(position), number)
                if len(self._comparisons) >= _SAVE_EVERY:
                    self._save()
                    print(f"{position:,}/{len(jobs):,} variants", file=sys.stderr)

        async with contextlib.AsyncExitStack() as stack:
            stack.callback(self._save)
            if self._survey.manifest.scope.endpoint and any(needs_download(row) for row, _ in jobs):
                self._downloader = Downloader(await stack.enter_async_context(self._client()), self._blobs)
            lanes = min(os.cpu_count() or 1, _MAX_LANES, len(jobs) // _CASES_A_LANE + 1)
            await all_of(map(lane, range(lanes)))

    def _client(self) -> HubClient:
        client, crawled = HubClient(), self._survey.manifest.scope.endpoint
        if client.endpoint != crawled:
            raise TokcensusError(
                f"this crawl came from {crawled}; set HF_ENDPOINT to that to fetch its full files"
            )
        return client

    async def _verify(self, job: Job, folder: str, lane: int) -> None:
        row, cached = job
        hub_name = row["repo_id"] if row["has_hub_name"] else None
        place = load_folder_of(folder, hub_name, row["subfolder"], row["pipeline_class"])
        worker = partial(self._crew.worker, lane=lane)
        case = Case(row, cached, self._plan, place, worker, partial(self._lay_out, row, place, lane))
        # Awaited first, since a save by another lane replaces the lists.
        verifications = await case.verify()
        self._verifications += verifications
        comparison = await case.comparison()
        self._comparisons.append(comparison)
        self.loads_run += case.loads_run
        shutil.rmtree(self._crew.scratch(lane) / folder, ignore_errors=True)

    async def _lay_out(self, row: Row, place: LoadFolder, lane: int) -> tuple[dict[str, bytes], list[str]]:
        if row["may_have_unseen_class"]:
            raise RefusedError("failed", "an older crawl did not read its model_index.json; crawl again")
        files = await gather_files(row, self._blobs, self._downloader)
        is_local = self._survey.manifest.scope.endpoint is None
        return files, lay_out(self._crew.scratch(lane), place, files, row["lookalikes"], is_local=is_local)

    def _save(self) -> None:
        store = self._survey.store
        if self._verifications:
            add_part(store.verified, to_frame(Verification, self._verifications))
        if self._comparisons:
            add_part(comparisons_folder(store), to_frame(Comparison, self._comparisons))
        self._verifications, self._comparisons = [], []
