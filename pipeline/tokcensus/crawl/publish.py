"""Turns a finished crawl into a snapshot, with its facts ready."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from tokcensus.derive.crawls import crawl_tables
from tokcensus.files.records import Blob, Repo
from tokcensus.sources.cached_repo import FOUND_IN_CACHE
from tokcensus.store.blobs import BlobStore
from tokcensus.store.layout import Store
from tokcensus.store.lock import writing
from tokcensus.store.manifest import NO_BUILDS, CrawlBuilds, Kind, Manifest, Scope
from tokcensus.store.snapshots import next_identity, now, write_snapshot
from tokcensus.version import __version__


def new_manifest(
    store: Store,
    scope: Scope,
    kind: Kind,
    *,
    started_at: str,
    repo_count: int,
    listed_count: int,
    failed_count: int = 0,
    problems: Sequence[str] = (),
    is_listing_finished: bool = True,
    finished_at: str | None = None,
) -> Manifest:
    finished_at = finished_at or now()
    snapshot_id, sequence = next_identity(store, finished_at)
    if failed_count:
        problems = [*problems, f"{failed_count:,} of {repo_count:,} repos could not be fetched"]
    return Manifest(
        snapshot_id=snapshot_id,
        sequence=sequence,
        tokcensus_version=__version__,
        started_at=started_at,
        finished_at=finished_at,
        scope=scope,
        # A limit that the listing never reached did not shape the population.
        scope_id=(replace(scope, limit=None) if kind == "census" and is_listing_finished else scope).id,
        kind=kind,
        is_listing_finished=is_listing_finished,
        incomplete_reason="; ".join(problems) or None,
        listed_count=listed_count,
        repo_count=repo_count,
    )


def publish_files(
    store: Store,
    scope: Scope,
    sources: Iterable[tuple[Repo, list[Blob]]],
    finished_at: str | None = None,
    builds: CrawlBuilds = NO_BUILDS,
) -> Manifest:
    """For files that are already at hand, which need no journal: reading them again costs nothing."""
    started_at = finished_at or now()
    with writing(store):
        stored = BlobStore(store.blobs)
        repos: list[Repo] = []
        for repo, blobs in sources:
            repos.append(repo)
            for blob in blobs:
                stored.stage(stored.new_rows(blob))
            if stored.should_flush:
                stored.flush()
        stored.flush()
        manifest = new_manifest(
            store,
            scope,
            "constructed" if scope.source == "constructed" else "local",
            started_at=started_at,
            finished_at=finished_at,
            repo_count=len(repos),
            listed_count=len(repos),
            failed_count=sum(repo.status == "failed" for repo in repos),
        )
        cached_count = sum(repo.found_by == FOUND_IN_CACHE for repo in repos)
        manifest = write_snapshot(
            store, replace(manifest, cached_count=cached_count, **builds._asdict()), repos
        )
        crawl_tables(store, manifest)
    return manifest
