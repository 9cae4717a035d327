"""Prepares all the builds that a command was given, ranges included."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from tokcensus.builds.environments import Build, prepare
from tokcensus.builds.releases import releases_in
from tokcensus.builds.specs import Range, range_of
from tokcensus.errors import TokcensusError
from tokcensus.progress import Progress

_INSTALLS_AT_ONCE = 6


class BuildSeries(NamedTuple):
    # Those that were installed, in order. Only two names for one build give a repeat.
    builds: list[Build]
    # Of all, in order.
    labels: list[str]
    # By label: why a release of a range could not be installed.
    unavailable: dict[str, str]
    # The labels that only a range has named. Such a release may fail, and the rest go on.
    from_ranges: frozenset[str]

    def refuse_if_one_is_left(self) -> None:
        if len(self.builds) == 1 and self.unavailable:
            raise TokcensusError(
                f"only transformers {self.builds[0].label} could be installed, so there is nothing to "
                f"compare it with: {self.unavailable[min(self.unavailable, key=self.labels.index)]}"
            )


def prepare_series(
    specs: Sequence[str], packages: Sequence[str] = (), *, may_be_offline: bool = False
) -> BuildSeries:
    ranges = {spec: _look_up(ends) for spec in specs if (ends := range_of(spec))}
    named = [one for spec in specs for one in ranges.get(spec, [spec])]
    unavailable: dict[str, str] = {}

    def install(spec: str) -> Build | None:
        try:
            return prepare(spec, packages, may_be_offline=may_be_offline)
        except TokcensusError as error:
            if spec in specs:
                raise
            unavailable[spec] = str(error)
            return None

    prepared: dict[str, Build | None] = {}
    distinct, pool = list(dict.fromkeys(named)), ThreadPoolExecutor(_INSTALLS_AT_ONCE)
    try:
        with Progress(is_long=bool(ranges)) as progress:
            results = pool.map(install, distinct)
            for number, spec in enumerate(distinct, 1):
                progress.show(f"Preparing transformers {spec} ({number} of {len(distinct)})")
                prepared[spec] = next(results)
    finally:
        pool.shutdown(cancel_futures=True)
    if not (builds := [build for spec in named if (build := prepared[spec])]):
        raise TokcensusError(unavailable[named[-1]])
    labels = {spec: build.label if (build := prepared[spec]) else spec for spec in named}
    from_ranges = frozenset(labels.values()) - {labels[spec] for spec in specs if spec not in ranges}
    order = list(dict.fromkeys(labels.values()))
    distinct_builds = list({build.label: build for build in builds}.values())
    return BuildSeries(
        distinct_builds if len(distinct_builds) > 1 else builds[:2], order, unavailable, from_ranges
    )


def _look_up(named: Range) -> list[str]:
    # A log gets no line yet, so that a range which turns out to be empty gets only its error.
    with Progress() as progress:
        progress.show(f"Looking up the releases of {named}")
        return releases_in(named)
