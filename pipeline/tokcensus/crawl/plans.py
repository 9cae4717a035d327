"""Decides under which builds a crawl loads: a pair for the report's headline, and then the whole timeline."""

from collections.abc import Sequence
from typing import NamedTuple

from tokcensus.builds.environments import prepare
from tokcensus.builds.series import prepare_series
from tokcensus.builds.specs import DEFAULT_BUILDS
from tokcensus.comparison.plan import LoadPlan
from tokcensus.query.survey import Survey
from tokcensus.store.layout import Store
from tokcensus.store.manifest import CrawlBuilds


class CrawlPlans(NamedTuple):
    # In the order in which the budget goes to them.
    plans: list[LoadPlan]
    labels: CrawlBuilds
    # By label: why a release of a range could not be installed.
    unavailable: dict[str, str]


def crawl_plans(store: Store, specs: Sequence[str], packages: Sequence[str]) -> CrawlPlans:
    """Installs the builds. A single one follows the newest earlier release that the store has seen."""
    series = prepare_series(specs or DEFAULT_BUILDS, packages, may_be_offline=not specs)
    series.refuse_if_one_is_left()
    builds = series.builds
    if len(builds) == 1 and store.manifests():
        earlier = Survey(store.root).lookup("verify_baseline", label=builds[0].label)
        builds = [*(prepare(row["transformers"], packages) for row in earlier), *builds]
    labels = tuple(build.label for build in builds)
    if len(builds) <= 2:
        return CrawlPlans([LoadPlan(builds)], CrawlBuilds(labels), series.unavailable)

    # A range keeps the headline that other crawls have, where it reaches past the older default build.
    usual = (
        b
        for b in builds[:-1]
        if b.label in series.from_ranges and b.label.startswith(f"{DEFAULT_BUILDS[0]}.")
    )
    pair = [next(usual, builds[0]), builds[-1]]
    reported = tuple(build.label for build in pair) if series.from_ranges else labels
    timeline = tuple(series.labels[series.labels.index(labels[0]) :])
    plans = [LoadPlan(pair), LoadPlan(builds, optional=series.from_ranges)]
    return CrawlPlans(plans, CrawlBuilds(reported, timeline), series.unavailable)
