"""Repairs each folder, and runs `check` on what comes of it."""

from __future__ import annotations

import asyncio
import os
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from tokcensus.builds.environments import Build
from tokcensus.builds.workers import Limits, WorkerPool
from tokcensus.checking.advice import with_advice
from tokcensus.checking.result import CheckedTokenizer
from tokcensus.comparison.results import FolderResult
from tokcensus.fix.findings import check_versions
from tokcensus.fix.options import FixOptions, in_order
from tokcensus.fix.repair import Repairer, new_result
from tokcensus.fix.result import BuildDifference, FixedTokenizer, Repair
from tokcensus.fix.sources import SourceFolder
from tokcensus.fix.targets import Fingerprints, fingerprints, missing_targets
from tokcensus.fix.trial_loader import TrialLoader
from tokcensus.tasks import all_of

if TYPE_CHECKING:
    from tokcensus.query.survey import Survey

# The rules take hardly longer on this many folders than on one.
_FOLDERS_A_BATCH = 20
_MOST_LANES, _FOLDERS_A_LANE = 4, 6
_MOST_TARGETS_AT_ONCE = 3


def repair_all(
    sources: Sequence[SourceFolder], options: FixOptions, survey: Survey | None
) -> Iterator[Repair]:
    usable = [source for source in sources if not source.problem]
    with tempfile.TemporaryDirectory(prefix="tokcensus-") as scratch, asyncio.Runner() as runner:
        pool = WorkerPool(Path(scratch), Limits())
        try:
            for start in range(0, len(usable), _FOLDERS_A_BATCH):
                yield from runner.run(
                    _repair(usable[start : start + _FOLDERS_A_BATCH], pool, options, survey)
                )
        finally:
            runner.run(pool.stop())
    for source in (source for source in sources if source.problem):
        yield Repair(source, source.files, new_result(source, options.targets, "unchecked", source.problem))


@dataclass
class _Job:
    """The repair of one folder, which is made again whenever it turns out to need a further target."""

    source: SourceFolder
    checked: CheckedTokenizer
    options: FixOptions
    # Those that it is loaded under. Each of the others loads it as one of these does.
    targets: list[Build]
    as_saved: Fingerprints = field(default_factory=dict)
    repair: Repair = field(init=False)
    loads: FolderResult | None = None
    # The failures under releases of a range that no edit lets load it, and which are no targets any more.
    given_up: list[BuildDifference] = field(default_factory=list)

    def give_up(self, failures: dict[Build, BuildDifference]) -> bool:
        """Drops these targets, with those that load it alike. False if it must keep one of them."""
        by_print = {self.as_saved.get(build, build.id): failure for build, failure in failures.items()}
        found = ((build, by_print.get(self.as_saved.get(build, build.id))) for build in self.options.targets)
        dropped = {build: failure for build, failure in found if failure}
        left = [build for build in self.targets if build not in dropped]
        if not (dropped and left and all(build.label in self.options.from_ranges for build in dropped)):
            return False
        self.given_up += [structs.replace(one, transformers=build.label) for build, one in dropped.items()]
        all_left = [build for build in self.options.targets if build not in dropped]
        self.options, self.targets = replace(self.options, targets=all_left), left
        return True


async def _repair(
    sources: Sequence[SourceFolder], pool: WorkerPool, options: FixOptions, survey: Survey | None
) -> list[Repair]:
    versions, lanes = [(source, source.files) for source in sources], min(os.cpu_count() or 1, _MOST_LANES)
    jobs = [
        _Job(s, checked, options, list(options.targets))
        for s, checked in zip(sources, check_versions(versions), strict=True)
    ]
    has_many = len(options.targets) > _MOST_TARGETS_AT_ONCE
    if has_many:
        for job, prints in zip(jobs, await fingerprints(versions, options, pool, lanes), strict=True):
            ends = [options.targets[0], options.targets[-1]]
            job.as_saved, job.targets = (
                prints,
                in_order(ends + missing_targets(options.targets, ends, prints)),
            )
    pending = jobs
    while pending:
        await _run_all(pending, pool, lanes)
        pending = await _needing_more_targets(pending, pool, options, lanes) if has_many else []

    for job in (job for job in jobs if job.given_up):
        _record_given_up(job.repair.result, job.given_up)
    repairs = [job.repair for job in jobs]
    all_checked = check_versions([(r.source, r.files) for r in repairs], [job.loads for job in jobs])
    for (source, files, result), checked in zip(repairs, all_checked, strict=True):
        advised = with_advice(checked, source.where, files, survey)
        result.findings, result.donor = advised.findings, advised.donor
    return repairs


def _record_given_up(result: FixedTokenizer, failures: list[BuildDifference]) -> None:
    """`result` is that for the other targets."""
    if result.is_proved:
        labels = ", ".join(failure.transformers for failure in failures)
        result.reason = f"no edit was found that lets it load under {labels}"
        result.reason += ". It is sound under the other targets" * (result.status == "sound")
        result.status = "partial" if result.edits else "failed"
    result.faults = [*result.faults, *failures]


async def _run_all(jobs: list[_Job], pool: WorkerPool, lanes: int) -> None:
    queue = iter(jobs)

    async def run(job: _Job, lane: int) -> None:
        builds = in_order([*job.options.possible_references, *job.targets])
        await pool.make_room(builds, lane)
        loader = TrialLoader(pool, lane, builds, job.source)
        repairer = Repairer(job.source, job.checked, loader, job.options, job.targets)
        job.repair, job.loads = await repairer.run()
        loader.delete_folders()
        # One release with a bug of its own must not cost the repair for all the others.
        if job.give_up(repairer.lasting_load_failures(job.repair.result)):
            await run(job, lane)

    async def work(lane: int) -> None:
        for job in queue:
            await run(job, lane)

    await all_of(map(work, range(min(lanes, len(jobs) // _FOLDERS_A_LANE + 1))))


async def _needing_more_targets(
    jobs: list[_Job], pool: WorkerPool, options: FixOptions, lanes: int
) -> list[_Job]:
    """Targets that load a folder alike as it was saved may part ways once it is edited."""
    edited = [job for job in jobs if job.repair.result.status == "repaired"]
    all_prints = await fingerprints([(job.source, job.repair.files) for job in edited], options, pool, lanes)
    needing = []
    for job, prints in zip(edited, all_prints, strict=True):
        if missing := missing_targets(job.options.targets, job.targets, job.as_saved, prints):
            job.targets = in_order(job.targets + missing)
            needing.append(job)
    return needing
