"""Loads a crawl's distinct tokenizers, the most downloaded first: while it waits for quota, and after it."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from time import monotonic
from typing import NamedTuple

import msgspec

from tokcensus.comparison.observer import USUAL_BATCH, BatchSize, Observer
from tokcensus.comparison.plan import FolderToLoad, LoadPlan, folder_to_load
from tokcensus.crawl.journal import Journal, StagedBlobs
from tokcensus.errors import TokcensusError
from tokcensus.facts.describe import Batch
from tokcensus.files.records import Folder, Repo
from tokcensus.hub.client import HubClient
from tokcensus.parse.reader import FolderReader
from tokcensus.query.catalog import lookup
from tokcensus.query.sql import Row
from tokcensus.query.survey import Survey
from tokcensus.store.blobs import BlobStore
from tokcensus.store.layout import Store
from tokcensus.store.observations import ObservationStore

# A shorter wait is over before the builds have started.
_LONG_WAIT_SECONDS = 3
# Parsing holds up the replies that are still under way, so few folders are taken at a time.
_BATCH_WHILE_WAITING = BatchSize(20, 20)
# Each batch starts every build anew, but when the budget ends, the last batch has no whole timeline.
_BATCH_OF_A_TIMELINE = BatchSize(500, 15)


class LoadCounts(NamedTuple):
    loads: int
    # Tokenizers that the budget did not reach.
    waiting: int
    # By label: why a release of a range was passed over.
    unusable: dict[str, str]


def load_crawl(survey: Survey, plans: Sequence[LoadPlan], minutes: float) -> list[LoadCounts]:
    """Goes on where earlier runs stopped, with one plan after the other. No load is begun after `minutes`."""
    deadline = monotonic() + minutes * 60
    return [_load_under(plan, survey, deadline) for plan in plans]


def _load_under(plan: LoadPlan, survey: Survey, deadline: float) -> LoadCounts:
    store, is_local = survey.store, survey.manifest.scope.endpoint is None
    ends = {
        "is_local": is_local,
        "before": plan.builds[0].label,
        "after": plan.builds[-1].label,
        "setups": list(plan.setup_ids.values()),
        "is_against_file": plan.is_against_file,
    }
    survey.rows(f"CREATE OR REPLACE TEMPORARY TABLE unloaded AS {lookup('unloaded_folders').sql}", ends)
    count = survey.rows("SELECT count(*) AS folders FROM unloaded")[0]["folders"]
    observations, blobs = ObservationStore(store.observations), BlobStore(store.blobs)
    observer = Observer(plan, observations, blobs.get, is_local=is_local)
    folders = folders_to_load(survey, "FROM unloaded")
    batch_size = _BATCH_OF_A_TIMELINE if len(plan.builds) > 2 else USUAL_BATCH
    results = asyncio.run(observer.observe(folders, lambda: monotonic() >= deadline, batch_size))
    return LoadCounts(observer.load_count, count - sum(map(bool, results)), observer.unusable)


def folders_to_load(survey: Survey, wanted: str) -> Iterator[FolderToLoad]:
    """`wanted` is a query for `repo_id`, `subfolder` and `turn`. The survey is busy until all are taken."""
    result = survey.connection.execute(lookup("folders_to_load").over({"wanted": wanted}))
    columns, is_local = [column[0] for column in result.description], survey.manifest.scope.endpoint is None
    for records in iter(lambda: result.fetchmany(2048), []):
        for row in (dict(zip(columns, record, strict=True)) for record in records):
            repo, folder = Repo(row["repo_id"], "", row["revision"]), msgspec.convert(row["folder"], Folder)
            found = folder_to_load(repo, folder, row, has_hub_name=row["has_hub_name"], is_local=is_local)
            yield found._replace(fileset_id=row["fileset_id"])  # an older format hashed fewer fields


@contextlib.asynccontextmanager
async def loading_while_waiting(
    plan: LoadPlan | None, store: Store, client: HubClient, journal: Journal, blobs: StagedBlobs
) -> AsyncIterator[None]:
    """Loads what has been fetched whenever the quota is spent. `load_crawl` takes up the rest."""
    tasks = [asyncio.create_task(_load_in_each_wait(plan, store, client, journal, blobs))] if plan else []
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await task


async def _load_in_each_wait(
    plan: LoadPlan, store: Store, client: HubClient, journal: Journal, blobs: StagedBlobs
) -> None:
    observer = Observer(plan, ObservationStore(store.observations), blobs.get, is_local=False)
    reader, taken = FolderReader(blobs.get), set[int]()
    with contextlib.suppress(TokcensusError):  # `load_crawl` meets it again, and reports it
        while True:
            await asyncio.sleep(0.5)
            if client.seconds_blocked >= _LONG_WAIT_SECONDS:
                folders = _fetched_folders(journal.most_downloaded(taken), reader)
                await observer.observe(folders, lambda: not client.seconds_blocked, _BATCH_WHILE_WAITING)


def _fetched_folders(repos: Iterable[Repo], reader: FolderReader) -> Iterator[FolderToLoad]:
    facts: dict[str, Row] = {}
    for repo in repos:
        for folder in (folder for folder in repo.folders if folder.has_tokenizer and not folder.is_copy):
            given = reader.input(folder, repo.repo_id)
            if given.id not in facts:
                facts[given.id] = Batch().add(reader, given).as_row()
            if not facts[given.id]["has_unread_config"]:
                yield folder_to_load(repo, folder, facts[given.id], has_hub_name=True, is_local=False)
