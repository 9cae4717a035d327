"""The command that crawls, and what it prints."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from tokcensus.builds.specs import check_specs
from tokcensus.cli.crawl_inputs import crawl_inputs, warn_of_unread
from tokcensus.cli.crawl_options import (
    AcceptCollapse,
    Author,
    Config,
    Families,
    HfCache,
    Limit,
    MaxFailed,
    Paths,
    Repos,
    ReposFile,
    Route,
    Sample,
    Seed,
    Selection,
    Trees,
    Workers,
)
from tokcensus.cli.loading import CrawlLoads, NoVerify, VerifyBudget, VerifySpecs
from tokcensus.cli.options import DEFAULT_STORE, PackagesOption, StoreOption, TableFormat
from tokcensus.cli.output import print_rows, say, warn
from tokcensus.errors import TokcensusError
from tokcensus.files.records import Spending
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Manifest, Scope

if TYPE_CHECKING:
    from tokcensus.crawl.hub_crawl import CrawlOptions
    from tokcensus.hub.client import HubClient


def crawl(
    store: StoreOption = DEFAULT_STORE,
    limit: Limit = None,
    families: Families = None,
    discovery: Route = None,
    sample: Sample = None,
    seed: Seed = None,
    repos: Repos = None,
    repos_file: ReposFile = None,
    author: Author = None,
    paths: Paths = None,
    hf_cache: HfCache = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List, then estimate requests and hours.")
    ] = False,
    require_complete: Annotated[
        bool, typer.Option("--require-complete", help="Exit 1 if incomplete.")
    ] = False,
    restart: Annotated[bool, typer.Option("--restart", help="List again and do not resume.")] = False,
    workers: Workers = 48,
    use_trees: Trees = True,
    max_failed: MaxFailed = 0,
    reads_config: Config = True,
    accepts_collapse: AcceptCollapse = False,
    specs: VerifySpecs = None,
    budget: VerifyBudget = 5,
    packages: PackagesOption = None,
    no_verify: NoVerify = False,
) -> None:
    """Discover repos, fetch their tokenizer files into a new snapshot, and load the distinct tokenizers."""
    check_specs(specs, packages, no_verify)
    selection = Selection(limit, families, discovery, sample, seed, repos, repos_file, author)
    if paths or hf_cache or selection.names_repos:
        selection.refuse_listing_options()
    if paths or hf_cache:
        if selection.names_repos or author or dry_run or not reads_config:
            raise TokcensusError(
                f"{'--path' if paths else '--hf-cache'} does not go with "
                "--repo, --repos-file, --author, --dry-run or --no-config"
            )
        loads = CrawlLoads(Store(store), specs, packages, budget, no_verify)
        manifest = crawl_inputs(Store(store), paths=paths, hf_cache=hf_cache, builds=loads.labels).manifest
        _print_outcome(Store(store), manifest)
    else:
        from tokcensus.crawl.hub_crawl import CrawlOptions
        from tokcensus.hub.client import HubClient

        client = HubClient()
        scope = selection.scope(client.endpoint)
        if dry_run:
            _print_estimate(Store(store), client, scope, skips_config=not reads_config)
            return
        options = CrawlOptions(workers, use_trees, max_failed, restart, not reads_config, accepts_collapse)
        loads = CrawlLoads(Store(store), specs, packages, budget, no_verify)
        manifest = run_hub_crawl(Store(store), client, scope, options, loads)
    loads.run(manifest)
    if require_complete:
        exit_if_incomplete(manifest)
    loads.exit_if_named_builds_failed()


def run_hub_crawl(
    store: Store,
    client: HubClient,
    scope: Scope,
    options: CrawlOptions,
    loads: CrawlLoads,
    reported: Collection[str] = (),
) -> Manifest:
    from tokcensus.crawl.hub_crawl import crawl_hub

    options = replace(options, builds=loads.labels, loads_while_waiting=loads.plan_while_waiting)
    try:
        manifest = crawl_hub(store, client, scope, options, reported)
    except KeyboardInterrupt:
        warn("Interrupted. Finished work is kept; the same command resumes.")
        raise typer.Exit(130) from None
    warn_of_unread(store, manifest)
    _print_outcome(store, manifest)
    return manifest


def exit_if_incomplete(manifest: Manifest) -> None:
    if not manifest.is_complete:
        warn(f"tokcensus: the crawl is incomplete: {manifest.incomplete_reason}")
        raise typer.Exit(1)


def _print_outcome(store: Store, manifest: Manifest) -> None:
    from tokcensus.store.snapshots import tally_statuses

    counts = tally_statuses(store, manifest)
    say(f"Snapshot {manifest.summary}")
    say("Repos by status: " + (", ".join(f"{count:,} {status}" for status, count in counts) or "none"))
    if manifest.spending:
        _print_spending(manifest.spending, manifest.repo_count)


def _print_spending(spent: Spending, repo_count: int) -> None:
    say(
        f"Requests: {spent.api_requests:,} api, {spent.resolver_requests:,} resolvers, "
        f"{spent.cdn_requests:,} CDN; {spent.rate_limited_requests:,} answered with 429."
    )
    units = [
        f"{count:,} {bucket} units ({count / max(repo_count, 1):.2f} a repo)"
        for bucket, count in (("api", spent.api_units), ("resolvers", spent.resolver_units))
        if count is not None
    ]
    say(
        f"Quota spent, by the Hub's counters: {', '.join(units)}."
        if units
        else "The endpoint reported no quota."
    )


def _print_estimate(store: Store, client: HubClient, scope: Scope, *, skips_config: bool) -> None:
    from tokcensus.crawl.estimate import TIERS, estimate_crawl

    estimate = estimate_crawl(store, client, scope, skips_config=skips_config)
    if estimate.problem:
        warn(f"Incomplete: {estimate.problem}.")
    low, high = estimate.file_requests
    say(f"Dry run: {estimate.repos:,} repos, of which {estimate.repos_to_fetch:,} need fetching.")
    say(f"Estimated requests: {estimate.api_requests:,} to the api, and {low:,} to {high:,} for files.")
    rows = [(tier, "{:g} to {:g}".format(*estimate.hours(tier))) for tier in TIERS]
    print_rows(["account", "hours of quota"], rows, TableFormat.table)
