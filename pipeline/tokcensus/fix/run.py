"""Repairs each folder, and runs `check` on what comes of it."""

from __future__ import annotations

import asyncio
import os
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from tokcensus.builds.environments import Build
from tokcensus.builds.workers import Limits, WorkerPool
from tokcensus.check.advice import with_advice
from tokcensus.check.result import CheckedTokenizer
from tokcensus.compare.results import FolderResult
from tokcensus.fix.findings import check_versions
from tokcensus.fix.options import FixOptions, in_order
from tokcensus.fix.repair import Repairer, new_result
from tokcensus.fix.result import Repair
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
    # Those that it is loaded under. Each of the others loads it as one of these does.
    targets: list[Build]
    as_saved: Fingerprints = field(default_factory=dict)
    repair: Repair = field(init=False)
    loads: FolderResult | None = None


async def _repair(
    sources: Sequence[SourceFolder], pool: WorkerPool, options: FixOptions, survey: Survey | None
) -> list[Repair]:
    versions, lanes = [(source, source.files) for source in sources], min(os.cpu_count() or 1, _MOST_LANES)
    jobs = [
        _Job(s, checked, list(options.targets))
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
        await _run_all(pending, pool, options, lanes)
        pending = await _needing_more_targets(pending, pool, options, lanes) if has_many else []

    repairs = [job.repair for job in jobs]
    all_checked = check_versions([(r.source, r.files) for r in repairs], [job.loads for job in jobs])
    for (source, files, result), checked in zip(repairs, all_checked, strict=True):
        advised = with_advice(checked, source.where, files, survey)
        result.findings, result.donor = advised.findings, advised.donor
    return repairs


async def _run_all(jobs: list[_Job], pool: WorkerPool, options: FixOptions, lanes: int) -> None:
    queue = iter(jobs)

    async def work(lane: int) -> None:
        for job in queue:
            builds = in_order([*options.possible_references, *job.targets])
            await pool.make_room(builds, lane)
            loader = TrialLoader(pool, lane, builds, job.source)
            job.repair, job.loads = await Repairer(
                job.source, job.checked, loader, options, job.targets
            ).run()
            loader.delete_folders()

    await all_of(map(work, range(min(lanes, len(jobs) // _FOLDERS_A_LANE + 1))))


async def _needing_more_targets(
    jobs: list[_Job], pool: WorkerPool, options: FixOptions, lanes: int
) -> list[_Job]:
    """Targets that load a folder alike as it was saved may part ways once it is edited."""
    edited = [job for job in jobs if job.repair.result.status == "repaired"]
    all_prints = await fingerprints([(job.source, job.repair.files) for job in edited], options, pool, lanes)
    needing = []
    for job, prints in zip(edited, all_prints, strict=True):
        if missing := missing_targets(options.targets, job.targets, job.as_saved, prints):
            job.targets = in_order(job.targets + missing)
            needing.append(job)
    return needing
