"""The unattended command: a crawl, then a dated report."""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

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
from tokcensus.cli.options import DEFAULT_STORE, StoreOption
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
) -> None:
    """Crawl, add a dated report and move the `latest` link. An incomplete crawl exits 1 and adds none."""
    from tokcensus.analysis.survey import Survey
    from tokcensus.crawl.hub_crawl import Tuning
    from tokcensus.hub.client import HubClient
    from tokcensus.report.periodic import only_run, publish_report, reported_crawls

    client, target, reports = HubClient(), Store(store), out or store / "reports"
    scope = Selection(limit, families, discovery, sample, seed, repos, repos_file).scope(client.endpoint)
    tuning = Tuning(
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
        manifest = run_hub_crawl(target, client, scope, tuning, reported)
        exit_if_incomplete(manifest)
        answers = publish_report(Survey(store, manifest.snapshot_id), reports)
        note_reported(target, reported_crawls(reports))
    print_headlines(manifest, answers, reports / "latest")
