"""Works through folders in order, loading only what no stored observation covers, and stores the results."""

import asyncio
import os
import shutil
import tempfile
from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from tokcensus.builds.environments import Build
from tokcensus.builds.load_folder import lay_out, load_folder_of
from tokcensus.builds.workers import BuildError, WorkerPool
from tokcensus.comparison.files import stored_files
from tokcensus.comparison.folder_loads import FolderLoads
from tokcensus.comparison.known_results import KnownResults
from tokcensus.comparison.plan import FolderToLoad, LoadPlan
from tokcensus.comparison.results import FolderResult
from tokcensus.comparison.sharing import cannot_share
from tokcensus.files.records import BlobLookup
from tokcensus.progress import Progress
from tokcensus.store.observations import ObservationStore
from tokcensus.tasks import Locks, all_of

_MOST_LANES = 8
# A further set of workers must import transformers again, which takes as long as about so many folders.
_FOLDERS_A_LANE = 20

FetchFiles = Callable[[FolderToLoad], Awaitable[dict[str, bytes]]]


class BatchSize(NamedTuple):
    """A batch ends at whichever limit it meets first. Folders of one variant mostly share their loads."""

    folders: int
    variants: int


USUAL_BATCH = BatchSize(200, 200)


class Observer:
    """Gives each folder's result under a plan, from the store or from new loads.

    A lane has a worker of the first build and one of another, however many builds there are.
    `is_local` says that the folders lie on this machine. `fetch_files` may add what `blobs` lacks.
    """

    def __init__(
        self,
        plan: LoadPlan,
        store: ObservationStore,
        blobs: BlobLookup,
        *,
        is_local: bool,
        fetch_files: FetchFiles | None = None,
    ) -> None:
        self._plan, self._known, self._blobs = plan, KnownResults(plan, store), blobs
        self._is_local, self._fetch_files = is_local, fetch_files
        self._builds, self._numbers, self._locks = plan.distinct_builds, count(1), Locks()
        self._progress = Progress(is_long=len(self._builds) > 2)
        self._is_time_up: Callable[[], bool] = lambda: False
        self._finished_folders = self._finished_builds = self.load_count = 0
        # By label: why an optional build was passed over. The results leave it out.
        self.unusable: dict[str, str] = {}

    def stored_results(self, folders: Sequence[FolderToLoad]) -> list[FolderResult | None]:
        """Gives the results that are stored already, and starts no worker."""
        self._known.read(folders)
        return self._results(folders)

    def observe_all(self, folders: Sequence[FolderToLoad]) -> list[FolderResult | None]:
        return asyncio.run(self.observe(folders))

    async def observe(
        self,
        folders: Iterable[FolderToLoad],
        is_time_up: Callable[[], bool] = lambda: False,
        batch_size: BatchSize = USUAL_BATCH,
    ) -> list[FolderResult | None]:
        """The result of each folder that it takes. No load is begun once `is_time_up`; those are None."""
        remaining, results, self._is_time_up = iter(folders), list[FolderResult | None](), is_time_up
        with tempfile.TemporaryDirectory(prefix="tokcensus-") as scratch, self._progress:
            pool = WorkerPool(Path(scratch), self._plan.limits)
            try:
                while not is_time_up() and (batch := _next_batch(remaining, batch_size)):
                    self._known.read(batch)
                    await self._observe_batch(batch, pool)
                    results += self._results(batch)
                    self._finished_folders += len(batch)
            finally:
                self._known.save()
                await pool.stop()
        return results

    def _results(self, folders: Sequence[FolderToLoad]) -> list[FolderResult | None]:
        builds = [build for build in self._plan.builds if build.label not in self.unusable]
        return [self._known.result(folder, builds) for folder in folders]

    async def _observe_batch(self, batch: list[FolderToLoad], pool: WorkerPool) -> None:
        """Shares out the folders for the first two builds, and then the other builds, among the lanes."""
        cores, self._finished_builds = min(os.cpu_count() or 1, _MOST_LANES), 0
        later = deque(build for build in self._builds[1:] if build.label not in self.unusable)
        first_two = [self._builds[0], *([later.popleft()] if later else [])]
        if not await self._observe_under(first_two, batch, pool, range(cores)):
            await self._observe_under(first_two[:1], batch, pool, range(cores))
        if len(self._builds) > 2:
            await pool.stop(first_two[1:])

        async def work(lane: int) -> None:
            while later and not self._is_time_up():
                # Neighbours tend to differ from the first build alike, and one would wait for the other.
                build = later.pop() if lane % 2 else later.popleft()
                await self._observe_under([build], batch, pool, [lane])
                await pool.stop([build])

        # A lane's worker waits while its replies are read, so one more lane keeps every core busy.
        await all_of(map(work, range(cores + 1)))

    async def _observe_under(
        self, builds: list[Build], batch: list[FolderToLoad], pool: WorkerPool, lanes: Sequence[int]
    ) -> bool:
        """Each lane runs these builds side by side. False if an optional one does not import."""

        async def assign(build: Build) -> None:
            new = {folder.id: folder for folder in batch if not self._known.observation_id(folder, build)}
            apart = await cannot_share(list(new.values()), build, self._blobs, pool, lanes[0])
            for folder in new.values():
                self._known.assign(folder, build, is_shared=folder.id not in apart)

        async def work(lane: int) -> None:
            while pending and not self._is_time_up():
                self._show_progress(builds, len(batch))
                await self._load(pending.popleft(), builds, pool, lane)

        try:
            await all_of(map(assign, builds))
            distinct: dict[object, FolderToLoad] = {}
            for folder in batch:
                if not self._known.result(folder, builds):
                    distinct.setdefault(tuple(self._known.pair(folder, build) for build in builds), folder)
            pending = deque(distinct.values())
            await all_of(map(work, lanes[: len(pending) // _FOLDERS_A_LANE + 1]))
        except BuildError as error:
            if error.build == self._builds[0] or error.build.label not in self._plan.optional:
                raise
            self.unusable[error.build.label] = str(error)
            await pool.stop(builds)  # one of them may owe a reply
            return False
        self._finished_builds += len(builds)
        return True

    async def _load(self, folder: FolderToLoad, builds: list[Build], pool: WorkerPool, lane: int) -> None:
        known, files, number = self._known, folder.folder, str(next(self._numbers))
        place = load_folder_of(number, folder.hub_name, files.subfolder, files.pipeline_class)

        async def write_files() -> tuple[dict[str, bytes], list[str]]:
            held = await self._fetch_files(folder) if self._fetch_files else stored_files(files, self._blobs)
            return held, lay_out(pool.scratch(lane), place, held, files.lookalikes, is_local=self._is_local)

        loads = FolderLoads(self._plan, place, partial(pool.worker, lane=lane), write_files)
        new = {known.pair(folder, b)[1]: b for b in builds if not known.observation(folder, b)}
        for observation in await loads.observe(new):
            known.add(observation)
        for build in (build for build in builds if not known.comparison(folder, build)):
            first, last = known.observation(folder, self._builds[0]), known.observation(folder, build)
            assert first is not None
            assert last is not None
            async with self._locks[f"{first.observation_id} {last.fingerprint}"]:
                known.add(known.reused(first, last, build) or await loads.compare(first, last, build))
        self.load_count += loads.load_count
        shutil.rmtree(pool.scratch(lane) / place.folder, ignore_errors=True)

    def _show_progress(self, builds: list[Build], batch_size: int) -> None:
        done, labels = self._finished_folders, " and ".join(build.label for build in builds)
        which = f"tokenizers {done + 1:,} to {done + batch_size:,}" if batch_size > 1 else "a tokenizer"
        of_all = f" ({self._finished_builds} of {len(self._builds)} builds done)" * (len(self._builds) > 2)
        self._progress.show(f"Loading {which} under {labels}{of_all}; {self.load_count:,} loads so far")


def _next_batch(remaining: Iterator[FolderToLoad], size: BatchSize) -> list[FolderToLoad]:
    batch, variants = [], set()
    for folder in islice(remaining, size.folders):
        batch.append(folder)
        variants.add(folder.variant_id)
        if len(variants) == size.variants:
            break
    return batch
