"""Runs one crawl of the Hub, from discovery to a published snapshot."""

import asyncio
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain

from msgspec.structs import replace

from tokcensus.comparison.plan import LoadPlan
from tokcensus.crawl.baseline import load_baseline
from tokcensus.crawl.bases import earlier_bases, fetch_bases
from tokcensus.crawl.collapse import Collapse, doubted, find_collapses
from tokcensus.crawl.discovery import discover
from tokcensus.crawl.journal import Journal, StagedBlobs, State
from tokcensus.crawl.loading import loading_while_waiting
from tokcensus.crawl.progress import Progress
from tokcensus.crawl.publish import new_manifest
from tokcensus.derive.crawls import crawl_tables
from tokcensus.errors import TokcensusError
from tokcensus.files import names
from tokcensus.files.records import Repo
from tokcensus.hub.client import HubClient
from tokcensus.hub.errors import StopCrawlError
from tokcensus.sources.hub_repo import RepoFetcher
from tokcensus.sources.reuse import Earlier, is_held
from tokcensus.store.blobs import BlobStore
from tokcensus.store.history import comparable_crawl
from tokcensus.store.layout import BASES, Store
from tokcensus.store.lock import writing
from tokcensus.store.manifest import NO_BUILDS, CrawlBuilds, Kind, Manifest, Scope
from tokcensus.store.snapshots import read_repos, write_snapshot
from tokcensus.tasks import all_of

# So many repos in a row that exhaust their retries mean an outage, and the rest would only fail too.
_OUTAGE_STREAK = 200


@dataclass(frozen=True)
class CrawlOptions:
    """How to crawl. None of it changes which repos the crawl describes."""

    workers: int = 48
    use_trees: bool = True
    max_failed: int = 0
    restart: bool = False
    skips_config: bool = False
    accepts_collapse: bool = False
    fetches_bases: bool = True
    # For the manifest: the builds under which its tokenizers are to be loaded.
    builds: CrawlBuilds = NO_BUILDS
    loads_while_waiting: LoadPlan | None = None


def crawl_hub(
    store: Store, client: HubClient, scope: Scope, options: CrawlOptions, reported: Collection[str] = ()
) -> Manifest:
    """The new crawl is compared with the last of the `reported` ones, if there is one like it."""
    with writing(store), Journal(store.work / "journal.sqlite", scope) as journal:
        published = {manifest.snapshot_id for manifest in store.manifests()}
        if options.restart or journal.state.published_as in published:
            journal.clear()
        if journal.is_resumed:
            print(f"Resuming the crawl begun at {journal.state.started_at}.", file=sys.stderr)
        blobs = StagedBlobs(journal, BlobStore(store.blobs))
        wants_configs = journal.state.skips_config and not options.skips_config
        journal.reopen(lambda repo: wants_configs or not is_held(repo, blobs))
        journal.state.skips_config = options.skips_config
        journal.remember(earlier_results(store, scope))
        try:
            bases = asyncio.run(_crawl(store, client, scope, options, journal, blobs))
        except StopCrawlError as error:
            kept = journal.count() > 0
            raise TokcensusError(
                f"{error}. Finished work is kept; the same command resumes." if kept else str(error)
            ) from None
        blobs.flush()
        manifest = _publish(store, client, scope, options, journal, reported, bases)
        journal.clear()
        if manifest.is_believed:  # an unfinished crawl by tag has nothing to add, and would hold up `prune`
            journal.abandon(replace(scope, discovery="tags").id)
        crawl_tables(store, manifest)
    return manifest


def earlier_results(store: Store, scope: Scope) -> Iterator[Earlier]:
    """From the newest crawls of each scope on this endpoint, back to the last whose listing finished."""
    covered = set()
    for manifest in reversed(store.manifests()):
        is_wanted = manifest.scope.endpoint == scope.endpoint and manifest.scope_id not in covered
        if is_wanted and store.damage(manifest) is None:
            if manifest.is_listing_finished:
                covered.add(manifest.scope_id)
            repos = chain(read_repos(store, manifest), read_repos(store, manifest, prefix=BASES))
            read = (repo for repo in repos if repo.status in ("ok", "no_tokenizer"))
            is_up_to_date = names.KNOWN_FILES.issubset(manifest.file_names)
            yield from (Earlier(repo, is_up_to_date) for repo in read)


async def _crawl(
    store: Store, client: HubClient, scope: Scope, options: CrawlOptions, journal: Journal, blobs: StagedBlobs
) -> list[Repo]:
    """Fills the journal, and gives the declared bases that lie outside the crawl."""
    progress, spent_before = Progress(client), journal.state.spending

    def note_spending() -> None:
        journal.state.spending = spent_before + client.spending

    def on_page(count: int) -> None:
        progress.listed(count)
        note_spending()

    async with client, progress.shown():
        await client.check_token()
        await discover(client, scope, journal, on_page)
        if journal.state.listing_problem:
            print(f"Incomplete: {journal.state.listing_problem}.", file=sys.stderr)
        progress.start_fetching(journal.count() - journal.count_pending(), journal.count())
        fetcher = RepoFetcher(
            client, blobs, journal.recall, use_trees=options.use_trees, skips_config=options.skips_config
        )
        pending = journal.pending()
        streak = 0

        async def work() -> None:
            nonlocal streak
            for listed in pending:
                repo, was_served, is_exhausted = await fetcher.fetch(listed)
                note_spending()
                journal.state.served_count += was_served
                journal.finish(listed.repo.repo_id, repo)
                progress.done += 1
                streak = streak + 1 if is_exhausted else 0
                if streak >= _OUTAGE_STREAK:
                    raise StopCrawlError(f"{streak} repos in a row failed, the last with: {repo.reason}")
                await asyncio.sleep(0)  # an unchanged repo awaits nothing, which would starve Ctrl-C

        async with loading_while_waiting(options.loads_while_waiting, store, client, journal, blobs):
            await all_of(work() for _ in range(options.workers))
            declaring = journal.results if options.fetches_bases else tuple
            earlier = earlier_bases(store, scope.endpoint)
            bases = await fetch_bases(declaring, fetcher, blobs, earlier, options.workers)
        note_spending()
        return bases


def _publish(
    store: Store,
    client: HubClient,
    scope: Scope,
    options: CrawlOptions,
    journal: Journal,
    reported: Collection[str],
    bases: list[Repo],
) -> Manifest:
    state = journal.state
    journal.drop_aliases()
    statuses = journal.statuses()
    if state.uses_reference_repos and "ok" not in statuses:
        cause = next(journal.results()).reason
        journal.clear()
        raise client.unreachable(f"it refused the listing, and served no reference repo: {cause}")
    kind: Kind = "top" if state.is_cut_at_limit else "census"
    if scope.source == "repos" or state.uses_reference_repos:
        kind = "named"
    elif scope.sample:
        kind = "sample"
    earlier = store.whole_manifests()
    found = find_collapses(journal, scope, kind, load_baseline(journal, store, earlier, scope))
    accepted, collapses = (found, []) if options.accepts_collapse else ([], found)

    problems = [state.listing_problem] if state.listing_problem else []
    problems += [f"{collapse.reason} (if that is real, pass --accept-collapse)" for collapse in collapses]
    failed = statuses.get("failed", 0)
    manifest = new_manifest(
        store,
        scope,
        kind,
        started_at=state.started_at,
        repo_count=journal.count(),
        listed_count=state.listed_count,
        failed_count=failed if failed > options.max_failed else 0,
        problems=problems,
        is_listing_finished=not state.listing_problem and all(collapse.statuses for collapse in collapses),
    )
    last_reported = comparable_crawl([m for m in earlier if m.snapshot_id in reported], manifest)
    may_be_private = scope.source == "repos" or scope.sees_private
    private_count = sum(repo.is_private for repo in journal.results()) if may_be_private else 0
    manifest = replace(
        manifest,
        private_count=private_count,
        **options.builds._asdict(),
        skips_config=options.skips_config,
        has_collapsed=bool(collapses),
        spending=state.spending,
        caveats=tuple(_caveats(state, accepted, private_count, bases)),
        compared_with=last_reported.snapshot_id if last_reported else None,
    )
    state.published_as = manifest.snapshot_id
    journal.commit()
    repos = (doubted(repo, collapses) for repo in journal.results())
    return write_snapshot(store, manifest, repos, [base for base in bases if base.status == "ok"])


def _caveats(state: State, accepted: list[Collapse], private_count: int, bases: list[Repo]) -> Iterator[str]:
    if private_count:
        yield (
            f"Private repos: {private_count:,}. Their names and tokens are in the tables and reports, "
            "so share those with care."
        )
    if state.skips_config:
        yield "This crawl skipped config.json where it could; rules that need a skipped file are not checked."
    if nameless := sum(state.rows_without_id.values()):
        yield f"Rows of the listing that had no id and were left out: {nameless:,}."
    if state.bare_rows:
        yield f"Rows that named no commit or file, and were judged by tags and name: {state.bare_rows:,}."
    if failed := sum(base.status == "failed" for base in bases):
        yield f"Declared bases that could not be fetched this time, and so are unknown: {failed:,}."
    for collapse in accepted:
        yield f"A collapse was accepted as real: {collapse.reason}."
