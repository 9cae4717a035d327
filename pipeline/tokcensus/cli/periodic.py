"""The unattended command: a crawl, then a dated report."""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from tokcensus.builds.specs import check_specs
from tokcensus.cli.crawl import exit_if_incomplete, run_hub_crawl
from tokcensus.cli.crawl_options import (
    AcceptCollapse,
    Config,
    Families,
    Limit,
    MaxFailed,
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
from tokcensus.cli.options import DEFAULT_STORE, IncludePrivateOption, PackagesOption, StoreOption
from tokcensus.cli.reports import print_headlines
from tokcensus.store.history import note_reported
from tokcensus.store.layout import Store


def periodic(
    store: StoreOption = DEFAULT_STORE,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="[default: STORE/reports]")] = None,
    limit: Limit = None,
    families: Families = None,
    discovery: Route = None,
    sample: Sample = None,
    seed: Seed = None,
    repos: Repos = None,
    repos_file: ReposFile = None,
    workers: Workers = 48,
    use_trees: Trees = True,
    max_failed: MaxFailed = 0,
    reads_config: Config = True,
    accepts_collapse: AcceptCollapse = False,
    specs: VerifySpecs = None,
    budget: VerifyBudget = 30,
    no_verify: NoVerify = False,
    packages: PackagesOption = None,
    includes_private: IncludePrivateOption = False,
) -> None:
    """Crawl, add a dated report and move the `latest` link. An incomplete crawl exits 1 and adds none."""
    from tokcensus.crawl.hub_crawl import CrawlOptions
    from tokcensus.hub.client import HubClient
    from tokcensus.query.survey import Survey
    from tokcensus.report.export import as_seen_by
    from tokcensus.report.periodic import only_run, publish_report, reported_crawls
    from tokcensus.report.shareable import OWNER, PUBLIC

    check_specs(specs, packages, no_verify)
    client, target, reports = HubClient(), Store(store), out or store / "reports"
    scope = Selection(limit, families, discovery, sample, seed, repos, repos_file).scope(client.endpoint)
    options = CrawlOptions(
        workers, use_trees, max_failed, skips_config=not reads_config, accepts_collapse=accepts_collapse
    )
    target.manifests()  # refuses a newer format before anything is written
    # Several stores may share a folder of reports.
    with (
        only_run(target.root / "periodic.lock"),
        only_run(out / ".lock") if out else contextlib.nullcontext(),
    ):
        reported = reported_crawls(reports)
        note_reported(target, reported)
        loads = CrawlLoads(target, specs, packages, budget, no_verify)
        manifest = run_hub_crawl(target, client, scope, options, loads, reported)
        exit_if_incomplete(manifest)
        loads.run(manifest)
        survey = Survey(store, manifest.snapshot_id)
        with as_seen_by(OWNER if includes_private else PUBLIC, survey) as shown:
            headlines = publish_report(shown, reports)
        note_reported(target, reported_crawls(reports))
    print_headlines(shown.manifest, headlines, reports / "latest")
    loads.exit_if_named_builds_failed()
