"""The unattended command: a crawl, then a dated report."""

from __future__ import annotations

import contextlib
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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
from tokcensus.cli.options import DEFAULT_STORE, IncludePrivateOption, PackagesOption, StoreOption
from tokcensus.cli.output import say, warn
from tokcensus.cli.reports import print_headlines
from tokcensus.cli.verify import check_specs, prepare_builds
from tokcensus.errors import TokcensusError
from tokcensus.store.history import note_reported
from tokcensus.store.layout import Store

if TYPE_CHECKING:
    from tokcensus.query.survey import Survey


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
    specs: Annotated[
        list[str] | None,
        typer.Option(
            "--verify",
            metavar="SPEC...",
            help="Verify under this build, such as `latest`, before the report.",
        ),
    ] = None,
    budget: Annotated[
        float,
        typer.Option("--verify-budget", min=0, metavar="MINUTES", help="The rest waits for the next run."),
    ] = 30,
    packages: PackagesOption = None,
    includes_private: IncludePrivateOption = False,
) -> None:
    """Crawl, add a dated report and move the `latest` link. An incomplete crawl exits 1 and adds none."""
    from tokcensus.crawl.hub_crawl import CrawlOptions
    from tokcensus.hub.client import HubClient
    from tokcensus.query.database import report_builds
    from tokcensus.query.survey import Survey
    from tokcensus.report.export import as_seen_by
    from tokcensus.report.periodic import only_run, publish_report, reported_crawls
    from tokcensus.report.shareable import OWNER, PUBLIC

    check_specs(specs or [], packages)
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
        manifest = run_hub_crawl(target, client, scope, options, reported)
        exit_if_incomplete(manifest)
        survey, problem = Survey(store, manifest.snapshot_id), None
        try:
            if specs:
                report_builds(survey.connection, _follow_releases(survey, specs, packages, budget))
        except TokcensusError as error:  # a release that does not install must not cost the crawl its report
            problem = error
        with as_seen_by(OWNER if includes_private else PUBLIC, survey) as shown:
            headlines = publish_report(shown, reports)
        note_reported(target, reported_crawls(reports))
    print_headlines(shown.manifest, headlines, reports / "latest")
    if problem:
        warn(f"tokcensus: the report is out, but nothing new was verified: {problem}")
        raise typer.Exit(1)


def _follow_releases(
    survey: Survey, specs: list[str], packages: list[str] | None, minutes: float
) -> list[str]:
    """One build is compared with the newest release before it that the store has seen. Gives the labels."""
    from tokcensus.builds.workers import Limits
    from tokcensus.verify.audit import Wanted, audit, select
    from tokcensus.verify.case import Plan

    builds = prepare_builds(specs, packages)
    if len(builds) == 1:
        earlier = survey.lookup("verify_baseline", label=builds[0].label)
        builds = [*prepare_builds([row["transformers"] for row in earlier], packages), *builds]
    wanted, deadline = Wanted("is_counted"), time.monotonic() + minutes * 60
    result = audit(survey, wanted, select(survey, wanted), Plan(builds), Limits(), deadline)
    tally = ", ".join(f"{row['tokenizers']:,} {row['verdict']}" for row in result["verdicts"])
    ends = result["compared"]
    say(f"Ran {result['loads_run']:,} loads. From {ends['before']} to {ends['after']}: {tally or 'nothing'}.")
    if waiting := result["left_out"]["unreached_variants"]:
        say(f"The time budget ran out; {waiting:,} variants wait for the next run.")
    return [build.label for build in builds]
