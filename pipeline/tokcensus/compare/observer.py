"""Works through folders in order, loading only what no stored observation covers, and stores the results."""

import asyncio
import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from functools import partial
from itertools import count, islice
from pathlib import Path

from tokcensus.builds.environments import Build
from tokcensus.builds.load_folder import lay_out, load_folder_of
from tokcensus.builds.workers import WorkerPool
from tokcensus.compare.files import stored_files
from tokcensus.compare.folder_loads import FolderLoads
from tokcensus.compare.plan import FolderToLoad, LoadPlan
from tokcensus.compare.results import Comparison, FolderResult, Observation
from tokcensus.compare.sharing import cannot_share
from tokcensus.files.names import TOKENIZER_JSON
from tokcensus.files.records import BlobLookup, digest
from tokcensus.store.observations import ObservationStore, ObservedFolder
from tokcensus.tasks import all_of

_FOLDERS_A_BATCH = 200
_SAVE_EVERY = 50
_MOST_LANES = 8
# A further set of workers must import transformers again, which takes as long as about so many folders.
_FOLDERS_A_LANE = 20

FetchFiles = Callable[[FolderToLoad], Awaitable[dict[str, bytes]]]
# The id of a folder's observation under each build of the plan.
_Ids = tuple[str, ...]


class Observer:
    """Gives each folder's result under a plan, from the store or from new loads.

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
        self._plan, self._store, self._blobs = plan, store, blobs
        self._is_local, self._fetch_files = is_local, fetch_files
        self._observations: dict[str, Observation] = {}
        self._comparisons: dict[tuple[str, str], Comparison] = {}
        self._numbers = count(1)
        self.load_count = 0

    def stored_results(self, folders: Sequence[FolderToLoad]) -> list[FolderResult | None]:
        """Gives the results that are stored already, and starts no worker."""
        stored = self._store.observation_ids([folder.id for folder in folders], self._plan.setup_ids.values())
        ids = [tuple(stored.get(self._key(f, build), "") for build in self._plan.builds) for f in folders]
        self._read(folders, ids)
        return list(map(self._result, ids))

    def observe_all(self, folders: Sequence[FolderToLoad]) -> list[FolderResult | None]:
        return asyncio.run(self.observe(folders))

    async def observe(
        self,
        folders: Iterable[FolderToLoad],
        is_time_up: Callable[[], bool] = lambda: False,
        batch_size: int = _FOLDERS_A_BATCH,
    ) -> list[FolderResult | None]:
        """The result of each folder that it takes. No load is begun once `is_time_up`; those are None."""
        remaining, results = iter(folders), list[FolderResult | None]()
        async with self._workers() as pool:
            while not is_time_up() and (batch := list(islice(remaining, batch_size))):
                ids = await self._assign(batch, pool)
                self._read(batch, ids)
                pending: dict[_Ids, FolderToLoad] = {}
                for folder, its_ids in zip(batch, ids, strict=True):
                    if self._result(its_ids) is None:
                        pending.setdefault(its_ids, folder)
                await self._load_all(pending, pool, is_time_up)
                results += map(self._result, ids)
        return results

    @contextlib.asynccontextmanager
    async def _workers(self) -> AsyncIterator[WorkerPool]:
        with tempfile.TemporaryDirectory(prefix="tokcensus-") as scratch:
            pool = WorkerPool(Path(scratch), self._plan.limits)
            try:
                yield pool
            finally:
                self._store.save()
                await pool.stop()

    async def _assign(self, folders: Sequence[FolderToLoad], pool: WorkerPool) -> list[_Ids]:
        """Settles which observation speaks for each folder under each build: its variant's, or its own."""
        assigned = self._store.observation_ids([f.id for f in folders], self._plan.setup_ids.values())

        async def assign_under(build: Build) -> None:
            new = {folder.id: folder for folder in folders if self._key(folder, build) not in assigned}
            apart = await cannot_share(list(new.values()), build, self._blobs, pool)
            for folder in new.values():
                folder_id, setup_id = key = self._key(folder, build)
                assigned[key] = digest([setup_id, folder_id if folder_id in apart else folder.variant_id])
                self._store.add(ObservedFolder(folder_id, setup_id, assigned[key]))

        await all_of(map(assign_under, self._plan.distinct_builds))
        return [
            tuple(assigned[self._key(folder, build)] for build in self._plan.builds) for folder in folders
        ]

    def _read(self, folders: Sequence[FolderToLoad], ids: Sequence[_Ids]) -> None:
        """Takes from the store what is settled. A crash, a timeout or a failed fetch is tried again."""
        ids = [its_ids for folder, its_ids in zip(folders, ids, strict=True) if not folder.may_open_paths]
        wanted = {one for its_ids in ids for one in its_ids if one and one not in self._observations}
        self._observations |= {o.observation_id: o for o in self._store.observations(wanted) if o.is_settled}
        pairs = {pair for pair in map(self._pair, ids) if all(pair) and pair not in self._comparisons}
        self._comparisons |= {
            (c.before_id, c.after_id): c for c in self._store.comparisons(pairs) if c.is_settled
        }

    def _result(self, ids: _Ids) -> FolderResult | None:
        if self._pair(ids) not in self._comparisons or not self._observations.keys() >= set(ids):
            return None
        return FolderResult([self._observations[one] for one in ids], self._comparisons[self._pair(ids)])

    async def _load_all(
        self, pending: dict[_Ids, FolderToLoad], pool: WorkerPool, is_time_up: Callable[[], bool]
    ) -> None:
        queue = iter(pending.items())

        async def work(lane: int) -> None:
            for ids, folder in queue:
                if is_time_up():
                    break
                await self._load(folder, ids, pool, lane)

        # Each lane runs its builds side by side.
        lanes = min(os.cpu_count() or 1, _MOST_LANES, len(pending) // _FOLDERS_A_LANE + 1)
        await all_of(map(work, range(lanes)))

    async def _load(self, folder: FolderToLoad, ids: _Ids, pool: WorkerPool, lane: int) -> None:
        number, files = next(self._numbers), folder.folder
        place = load_folder_of(str(number), folder.hub_name, files.subfolder, files.pipeline_class)

        async def write_files() -> tuple[dict[str, bytes], list[str]]:
            held = await self._fetch_files(folder) if self._fetch_files else stored_files(files, self._blobs)
            return held, lay_out(pool.scratch(lane), place, held, files.lookalikes, is_local=self._is_local)

        loads = FolderLoads(self._plan, place, partial(pool.worker, lane=lane), write_files)
        builds = dict(zip(ids, self._plan.builds, strict=True))
        for observation in await loads.observe(
            {i: b for i, b in builds.items() if i not in self._observations}
        ):
            self._store.add(observation)
            self._observations[observation.observation_id] = observation.without_texts()
        comparison = await loads.compare(self._observations[ids[0]], self._observations[ids[-1]])
        self._comparisons[self._pair(ids)] = comparison
        self._store.add(comparison)
        self.load_count += loads.load_count
        shutil.rmtree(pool.scratch(lane) / place.folder, ignore_errors=True)
        if number % _SAVE_EVERY == 0:
            self._store.save()
            print(f"{number:,} distinct tokenizers loaded", file=sys.stderr)

    def _key(self, folder: FolderToLoad, build: Build) -> tuple[str, str]:
        return folder.id, self._plan.setup_ids[build.id]

    def _pair(self, ids: _Ids) -> tuple[str, str]:
        return TOKENIZER_JSON if self._plan.is_against_file else ids[0], ids[-1]
