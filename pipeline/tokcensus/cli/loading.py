"""The real loads that `crawl` and `periodic` make by default: their options, and what is printed of them."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from tokcensus.cli.output import say, warn
from tokcensus.errors import TokcensusError
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Manifest

if TYPE_CHECKING:
    from tokcensus.builds.environments import Build
    from tokcensus.compare.plan import LoadPlan

VerifySpecs = Annotated[
    list[str] | None,
    typer.Option("--verify", metavar="SPEC...", help="Load under these builds.  [default: 4.57 latest]"),
]
VerifyBudget = Annotated[
    float,
    typer.Option(
        "--verify-budget", min=0, metavar="MINUTES", help="For loads. The rest waits for the next run."
    ),
]
NoVerify = Annotated[bool, typer.Option("--no-verify", help="Make no real loads.")]


def check_specs(specs: Sequence[str] | None, packages: Sequence[str] | None, no_verify: bool = False) -> None:
    """Refuses a mistyped build or package at once, before a crawl or an install."""
    if not (specs or packages):
        return
    from tokcensus.builds.environments import check_package, requirement

    if no_verify:
        raise TokcensusError("--no-verify makes no loads, so it takes no builds and no --with")
    for spec in specs or ():
        requirement(spec)
    for package in packages or ():
        check_package(package)


def prepare_builds(
    specs: Sequence[str], packages: Sequence[str] | None, *, may_be_offline: bool = False
) -> list[Build]:
    from tokcensus.builds.environments import prepare_all

    if sys.stderr.isatty():  # in a log, a build that does not install is then one line
        warn(f"Preparing transformers {' and '.join(specs)}")
    return prepare_all(specs, packages or (), may_be_offline=may_be_offline)


class CrawlLoads:
    """Prepares and runs a crawl's loads. A build that fails costs neither crawl nor report."""

    def __init__(
        self,
        store: Store,
        specs: list[str] | None,
        packages: list[str] | None,
        minutes: float,
        no_verify: bool,
    ) -> None:
        self._store, self._is_named, self._minutes = store, bool(specs), minutes
        self._problem: str | None = None
        self.plan: LoadPlan | None = None
        if not no_verify:
            try:
                self.plan = self._make_plan(specs, packages)
            except TokcensusError as error:
                self._problem = str(error)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(build.label for build in self.plan.builds) if self.plan else ()

    @property
    def plan_while_waiting(self) -> LoadPlan | None:
        return self.plan if self._minutes else None

    def run(self, manifest: Manifest) -> None:
        if self.plan:
            try:
                self._load(manifest, self.plan)
            except TokcensusError as error:
                self._problem = str(error)
        if self._problem or not self.plan:
            cause = self._problem or "--no-verify was given"
            warn(f"Note: no tokenizer was loaded, so the results are from files and earlier loads: {cause}")

    def exit_if_named_builds_failed(self) -> None:
        if self._problem and self._is_named:
            raise typer.Exit(1)

    def _make_plan(self, specs: list[str] | None, packages: list[str] | None) -> LoadPlan:
        """Installs the builds. A single one follows the newest earlier release that the store has seen."""
        from tokcensus.builds.environments import DEFAULT_BUILDS
        from tokcensus.compare.plan import LoadPlan
        from tokcensus.query.survey import Survey

        builds = prepare_builds(specs or DEFAULT_BUILDS, packages, may_be_offline=not specs)
        if len(builds) == 1 and self._store.manifests():
            earlier = Survey(self._store.root).lookup("verify_baseline", label=builds[0].label)
            builds = [
                *(build for row in earlier for build in prepare_builds([row["transformers"]], packages)),
                *builds,
            ]
        return LoadPlan(builds)

    def _load(self, manifest: Manifest, plan: LoadPlan) -> None:
        from tokcensus.crawl.loading import load_crawl
        from tokcensus.query.survey import Survey
        from tokcensus.report.wording import observed_sentence

        survey = Survey(self._store.root, manifest.snapshot_id)
        try:
            counts = load_crawl(survey, plan, self._minutes)
        except KeyboardInterrupt:
            warn("Interrupted. The crawl and the finished loads are kept; the next crawl goes on from there.")
            raise typer.Exit(130) from None
        say(f"Ran {counts.loads:,} loads under transformers {' and '.join(self.labels)}.")
        if len(plan.builds) > 1:
            say(observed_sentence(Survey(self._store.root, manifest.snapshot_id).lookup("observed_share")[0]))
        if counts.waiting:
            say(f"The time budget ran out. Tokenizers that wait for the next run: {counts.waiting:,}.")
