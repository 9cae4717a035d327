"""The commands that crawl: once, or unattended with a dated report."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokcensus.cli.options import DEFAULT_STORE, StoreOption, TableFormat
from tokcensus.cli.output import print_rows, say, warn
from tokcensus.cli.reports import print_headlines
from tokcensus.errors import TokcensusError
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Manifest, Scope

if TYPE_CHECKING:
    from tokcensus.hub.client import HubClient

# Four new files a repo, at two resolver units each, still fit the anonymous 3,000 of one window.
DEFAULT_LIMIT = 350
_SHOWN_PROBLEMS = 20


class Family(StrEnum):
    t5 = "t5"
    donut = "donut"
    all = "all"


class Discovery(StrEnum):
    tags = "tags"
    complete = "complete"


Limit = Annotated[
    str | None,
    typer.Option(metavar="N|all", help=f"The N most downloaded repos.  [default: {DEFAULT_LIMIT}]"),
]
Families = Annotated[list[Family] | None, typer.Option("--family", help="Repeatable.  [default: t5 donut]")]
Route = Annotated[
    Discovery, typer.Option("--discovery", help="`complete` walks the whole listing to find what tags miss.")
]
Sample = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Draw N repos at random from the full listing.")
]
Seed = Annotated[
    int | None, typer.Option(min=0, max=2**62, metavar="S", help="The sample's seed.  [default: 0]")
]
Repos = Annotated[
    list[str] | None, typer.Option("--repo", metavar="ID[@REV]...", help="These repos, with no listing.")
]
ReposFile = Annotated[Path | None, typer.Option(metavar="FILE", help="A list or CSV of repo ids or URLs.")]
Workers = Annotated[int, typer.Option(min=1, max=128, help="Repos fetched at once.")]
Trees = Annotated[
    bool, typer.Option("--tree/--no-tree", help="Spend spare api quota to skip files already held.")
]
MaxFailed = Annotated[
    int, typer.Option(min=0, metavar="N", help="Failed repos that a complete crawl may have.")
]


def crawl(
    store: StoreOption = DEFAULT_STORE,
    limit: Limit = None,
    families: Families = None,
    discovery: Route = Discovery.tags,
    sample: Sample = None,
    seed: Seed = None,
    repos: Repos = None,
    repos_file: ReposFile = None,
    paths: Annotated[
        list[Path] | None,
        typer.Option("--path", metavar="FILE_OR_DIR...", help="Local files, with no network."),
    ] = None,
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
) -> None:
    """Discover repos and fetch their tokenizer files into a new snapshot."""
    is_listing_asked = bool(limit or families or sample or discovery is Discovery.complete)
    if (paths or repos or repos_file) and is_listing_asked:
        raise TokcensusError(
            "--limit, --family, --discovery and --sample shape a listing; named inputs have none"
        )
    if paths:
        if repos or repos_file or dry_run:
            raise TokcensusError("--path does not go with --repo, --repos-file or --dry-run")
        manifest = _crawl_paths(Store(store), paths)
    else:
        from tokcensus.crawl.hub_crawl import Tuning, crawl_hub
        from tokcensus.hub.client import HubClient

        client = HubClient()
        scope = _hub_scope(client, limit, families, discovery, sample, seed, repos, repos_file)
        if dry_run:
            _print_estimate(Store(store), client, scope)
            return
        try:
            manifest = crawl_hub(Store(store), client, scope, Tuning(workers, use_trees, max_failed, restart))
        except KeyboardInterrupt:
            warn("Interrupted. Finished work is kept; the same command resumes.")
            raise typer.Exit(130) from None
    _print_outcome(Store(store), manifest)
    if require_complete and not manifest.is_complete:
        warn(f"tokcensus: the crawl is incomplete: {manifest.incomplete_reason}")
        raise typer.Exit(1)


def periodic(
    store: StoreOption = DEFAULT_STORE,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="[default: STORE/reports]")] = None,
    limit: Limit = None,
    families: Families = None,
    discovery: Route = Discovery.tags,
    sample: Sample = None,
    seed: Seed = None,
    repos: Repos = None,
    repos_file: ReposFile = None,
    workers: Workers = 48,
    use_trees: Trees = True,
    max_failed: MaxFailed = 0,
) -> None:
    """Crawl, add a dated report and move the `latest` link. An incomplete crawl exits 1 and adds none."""
    from tokcensus.analysis.survey import Survey
    from tokcensus.report.periodic import publish_report

    crawl(
        *(store, limit, families, discovery, sample, seed, repos, repos_file),
        require_complete=True,
        workers=workers,
        use_trees=use_trees,
        max_failed=max_failed,
    )
    survey, reports = Survey(store), out or store / "reports"
    print_headlines(survey.manifest, publish_report(survey, reports), reports / "latest")


def _hub_scope(
    client: HubClient,
    limit: str | None,
    families: list[Family] | None,
    discovery: Discovery,
    sample: int | None,
    seed: int | None,
    repos: list[str] | None,
    repos_file: Path | None,
) -> Scope:
    from tokcensus.crawl.inputs import distinct_repos, parse_repo, read_repos_file

    if seed is not None and not sample:
        raise TokcensusError("--seed goes with --sample")
    if repos or repos_file:
        named = [*map(parse_repo, repos or []), *(read_repos_file(repos_file) if repos_file else [])]
        return Scope("repos", client.endpoint, inputs=distinct_repos(named))
    if limit not in (None, "all") and sample:
        raise TokcensusError("--sample draws from the full listing, so it does not go with --limit N")
    if limit is not None and limit != "all" and not (limit.isdecimal() and 0 < len(limit.lstrip("0")) < 10):
        raise TokcensusError(f"--limit takes a whole number above 0, or `all`, not {limit!r}")
    asked = {family.value for family in families or (Family.t5, Family.donut)}
    return Scope(
        "listing",
        client.endpoint,
        families=("all",) if "all" in asked else tuple(sorted(asked, reverse=True)),
        discovery="complete" if discovery is Discovery.complete or "all" in asked else "tags",
        limit=None if sample or limit == "all" else int(limit or DEFAULT_LIMIT),
        sample=sample,
        seed=(seed or 0) if sample else None,
    )


def _crawl_paths(store: Store, paths: list[Path]) -> Manifest:
    from tokcensus.analysis.survey import Survey
    from tokcensus.crawl.local import find_inputs, read_input
    from tokcensus.crawl.publish import publish_files
    from tokcensus.escaping import storable

    scope = Scope("paths", inputs=tuple(sorted({storable(str(path.resolve())) for path in paths})))
    manifest = publish_files(store, scope, map(read_input, find_inputs(paths)))
    for row in Survey(store.root, manifest.snapshot_id).lookup("damage_notes"):
        warn(f"Note: {row['input']}: {row['note']}")
    return manifest


def _print_outcome(store: Store, manifest: Manifest) -> None:
    from tokcensus.store.snapshots import outcomes

    counts, problems = outcomes(store, manifest, _SHOWN_PROBLEMS)
    for repo_id, status, reason in problems:
        warn(f"{repo_id}: {status}: {reason}")
    say(f"Snapshot {manifest.summary}")
    say("Repos by status: " + (", ".join(f"{count:,} {status}" for status, count in counts) or "none"))


def _print_estimate(store: Store, client: HubClient, scope: Scope) -> None:
    from tokcensus.crawl.estimate import TIERS, estimate_crawl

    estimate = estimate_crawl(store, client, scope)
    if estimate.problem:
        warn(f"Incomplete: {estimate.problem}.")
    low, high = estimate.file_requests
    say(f"Dry run: {estimate.repos:,} repos, of which {estimate.repos_to_fetch:,} need fetching.")
    say(f"Estimated requests: {estimate.api_requests:,} to the api, and {low:,} to {high:,} for files.")
    rows = [(tier, "{:g} to {:g}".format(*estimate.hours(tier))) for tier in TIERS]
    print_rows(["account", "hours of quota"], rows, TableFormat.table)
