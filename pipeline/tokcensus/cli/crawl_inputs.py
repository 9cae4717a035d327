"""Crawls the inputs that a command was given by name: paths, caches, repos and authors."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from tokcensus.cli.crawl_options import Selection
from tokcensus.cli.output import warn
from tokcensus.errors import TokcensusError
from tokcensus.escaping import storable
from tokcensus.files.records import Blob, Repo
from tokcensus.store.layout import Store
from tokcensus.store.manifest import NO_BUILDS, CrawlBuilds, Manifest, Scope

if TYPE_CHECKING:
    from tokcensus.query.survey import Survey

_SHOWN_PROBLEMS = 20


def crawl_inputs(
    store: Store,
    *,
    paths: list[Path] | None = None,
    hf_cache: list[Path] | None = None,
    repos: list[str] | None = None,
    author: list[str] | None = None,
    every_commit: bool = False,
    builds: CrawlBuilds = NO_BUILDS,
) -> Survey:
    """Crawls named inputs, and says on stderr what could not be read.

    Paths go with caches, and repos with authors. One crawl cannot be both local and of the Hub.
    """
    from tokcensus.query.survey import Survey

    if paths or hf_cache:
        if repos or author:
            raise TokcensusError("--path and --hf-cache do not go with --repo or --author; run them apart")
        manifest = _crawl_local(store, paths or [], hf_cache or [], every_commit, builds)
    elif repos or author:
        from tokcensus.crawl.hub_crawl import CrawlOptions, crawl_hub
        from tokcensus.hub.client import HubClient

        client = HubClient()
        scope = Selection(repos=repos, authors=author).scope(client.endpoint)
        manifest = crawl_hub(store, client, scope, CrawlOptions(fetches_bases=False))
    else:
        raise TokcensusError("name an input with --path, --hf-cache, --repo or --author")
    survey = Survey(store.root, manifest.snapshot_id)
    if paths or hf_cache:
        for row in survey.lookup("damage_notes"):
            warn(f"Note: {row['input']}: {row['note']}")
    warn_of_unread(store, manifest)
    return survey


def warn_of_unread(store: Store, manifest: Manifest) -> None:
    from tokcensus.store.snapshots import unread_repos

    for repo_id, status, reason in unread_repos(store, manifest, _SHOWN_PROBLEMS):
        warn(f"{repo_id}: {status}: {reason}")


def _crawl_local(
    store: Store, paths: list[Path], caches: list[Path], every_commit: bool, builds: CrawlBuilds
) -> Manifest:
    from tokcensus.crawl.publish import publish_files
    from tokcensus.sources.local import find_inputs, read_input

    caches = [cache.expanduser() if cache.parts[:1] == ("~",) else cache for cache in caches]
    scope = Scope("paths", inputs=tuple(sorted({storable(str(path.resolve())) for path in paths + caches})))
    inputs = find_inputs(paths, caches, every_commit=every_commit)
    return publish_files(store, scope, _noting_gaps(map(read_input, inputs)), builds=builds)


def _noting_gaps(sources: Iterable[tuple[Repo, list[Blob]]]) -> Iterator[tuple[Repo, list[Blob]]]:
    from tokcensus.sources.cached_repo import cache_note

    for repo, blobs in sources:
        if repo.status in ("ok", "no_tokenizer") and (note := cache_note(repo)):
            warn(f"Note: {note}")
        yield repo, blobs
