"""The real loads that `crawl` and `periodic` make by default: their options, and what is printed of them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from tokcensus.cli.output import say, warn
from tokcensus.errors import TokcensusError
from tokcensus.store.layout import Store
from tokcensus.store.manifest import NO_BUILDS, Manifest

if TYPE_CHECKING:
    from tokcensus.comparison.plan import LoadPlan

VerifySpecs = Annotated[
    list[str] | None,
    typer.Option(
        "--verify",
        metavar="SPEC...",
        help="Load under these builds, or a range such as 4.46..latest.  [default: 4.57 latest]",
    ),
]
VerifyBudget = Annotated[
    float,
    typer.Option(
        "--verify-budget", min=0, metavar="MINUTES", help="For loads. The rest waits for the next run."
    ),
]
NoVerify = Annotated[bool, typer.Option("--no-verify", help="Make no real loads.")]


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
        self._plans: list[LoadPlan] = []
        self.labels = NO_BUILDS
        if not no_verify:
            from tokcensus.crawl.plans import crawl_plans

            try:
                self._plans, self.labels, unavailable = crawl_plans(store, specs or (), packages or ())
                _warn_of_unusable(unavailable)
            except TokcensusError as error:
                self._problem = str(error)

    @property
    def plan_while_waiting(self) -> LoadPlan | None:
        return self._plans[0] if self._plans and self._minutes else None

    def run(self, manifest: Manifest) -> None:
        if self._plans:
            try:
                self._load(manifest)
            except TokcensusError as error:
                self._problem = str(error)
        if self._problem or not self._plans:
            cause = self._problem or "--no-verify was given"
            warn(f"Note: no tokenizer was loaded, so the results are from files and earlier loads: {cause}")

    def exit_if_named_builds_failed(self) -> None:
        if self._problem and self._is_named:
            raise typer.Exit(1)

    def _load(self, manifest: Manifest) -> None:
        from tokcensus.crawl.loading import load_crawl
        from tokcensus.query.survey import Survey
        from tokcensus.report.wording import observed_sentence

        try:
            all_counts = load_crawl(
                Survey(self._store.root, manifest.snapshot_id), self._plans, self._minutes
            )
        except KeyboardInterrupt:
            warn("Interrupted. The crawl and the finished loads are kept; the next crawl goes on from there.")
            raise typer.Exit(130) from None
        survey = Survey(self._store.root, manifest.snapshot_id) if len(self._plans[0].builds) > 1 else None
        lookups = ("observed_share", "observed_timelines")
        for plan, counts, lookup in zip(self._plans, all_counts, lookups, strict=False):
            first, *others = (build.label for build in plan.builds)
            named = f"{first} to {others[-1]}" if others[1:] else " and ".join([first, *others])
            _warn_of_unusable(counts.unusable)
            say(f"Ran {counts.loads:,} loads under transformers {named}.")
            if survey:
                say(observed_sentence(survey.lookup(lookup)[0]))
            if counts.waiting:
                say(f"The time budget ran out. Tokenizers that wait for the next run: {counts.waiting:,}.")


def _warn_of_unusable(reasons: Mapping[str, str]) -> None:
    for label, reason in sorted(reasons.items()):
        warn(f"Note: the results under {label} are unknown: {reason}")
