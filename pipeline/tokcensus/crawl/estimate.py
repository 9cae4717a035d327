"""Lists what a crawl would cover and estimates its cost, without fetching a file."""

import asyncio
import math
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tokcensus.crawl.discovery import discover
from tokcensus.crawl.hub_crawl import earlier_results
from tokcensus.crawl.journal import Journal
from tokcensus.crawl.progress import Progress
from tokcensus.files import names
from tokcensus.hub.client import HubClient
from tokcensus.hub.metadata import Listed
from tokcensus.sources.hub_folder import skipped_files
from tokcensus.sources.reuse import is_reusable
from tokcensus.store.blobs import BlobStore
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Scope

# Requests in five minutes to the (api, resolvers) buckets, from the Hub's rate-limit page.
TIERS = {
    "anonymous": (500, 3_000),
    "free": (1_000, 5_000),
    "PRO": (2_500, 12_000),
    "Team": (3_000, 20_000),
    "Enterprise": (6_000, 50_000),
    "Enterprise Plus": (10_000, 100_000),
}
_WINDOWS_AN_HOUR = 12
_FILES_WHEN_UNLISTED = 6


@dataclass
class Estimate:
    repos: int = 0
    repos_to_fetch: int = 0
    api_requests: int = 0
    files: int = 0
    problem: str | None = None
    skips_config: bool = False

    @property
    def file_requests(self) -> tuple[int, int]:
        """At best only each config.json is new. At worst all are, and tokenizer.json takes two more reads."""
        return 0 if self.skips_config else 2 * self.repos_to_fetch, 2 * (self.files + self.repos_to_fetch)

    def hours(self, tier: str) -> tuple[float, float]:
        api, resolvers = TIERS[tier]
        low, high = (
            max(count / resolvers, self.api_requests / api) / _WINDOWS_AN_HOUR for count in self.file_requests
        )
        return math.floor(low * 100) / 100, math.ceil(high * 100) / 100


def estimate_crawl(store: Store, client: HubClient, scope: Scope, *, skips_config: bool) -> Estimate:
    with tempfile.TemporaryDirectory() as scratch, Journal(Path(scratch, "journal.sqlite"), scope) as journal:
        asyncio.run(_list(client, scope, journal))
        journal.remember(earlier_results(store, scope))
        estimate = Estimate(
            journal.count(),
            api_requests=client.spending.api_requests,
            problem=journal.state.listing_problem,
            skips_config=skips_config,
        )
        blobs = BlobStore(store.blobs)
        for listed in journal.pending():
            earlier = journal.recall(listed.repo)
            is_skipped = (
                listed.is_disabled
                or (listed.repo.is_gated and client.is_anonymous)
                or (earlier and is_reusable(earlier, listed, blobs, skips_config=skips_config))
            )
            if not is_skipped and (files := _file_count(listed, skips_config)):
                estimate.repos_to_fetch += 1
                estimate.files += files
                estimate.api_requests += listed.files is None
        return estimate


async def _list(client: HubClient, scope: Scope, journal: Journal) -> None:
    progress = Progress(client)
    async with client, progress.shown():
        await client.check_token()
        await discover(client, scope, journal, progress.listed)


def _file_count(listed: Listed, skips_config: bool) -> int:
    if listed.files is None:
        return _FILES_WHEN_UNLISTED
    return sum(
        len(paths.keys() - skipped_files(listed, subfolder, skips_config=skips_config))
        for subfolder, paths in names.judged_folders(listed.files).items()
    )
