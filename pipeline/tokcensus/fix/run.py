"""Repairs each folder, and runs `check` on what comes of it."""

from __future__ import annotations

import asyncio
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tokcensus.builds.workers import Limits, WorkerPool
from tokcensus.check.advice import with_advice
from tokcensus.fix.findings import check_versions
from tokcensus.fix.repair import FixOptions, Repairer, new_result
from tokcensus.fix.result import Repair
from tokcensus.fix.sources import SourceFolder
from tokcensus.fix.trial_loader import TrialLoader

if TYPE_CHECKING:
    from tokcensus.query.survey import Survey

# The rules take hardly longer on this many folders than on one.
_FOLDERS_A_BATCH = 20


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
        yield Repair(source, source.files, new_result(source, options, "unchecked", source.problem))


async def _repair(
    sources: Sequence[SourceFolder], pool: WorkerPool, options: FixOptions, survey: Survey | None
) -> list[Repair]:
    repairs, loads = [], []
    for source, checked in zip(sources, check_versions([(s, s.files) for s in sources]), strict=True):
        loader = TrialLoader(pool, options.builds, source)
        repair, its_loads = await Repairer(source, checked, loader, options).run()
        loader.delete_folders()
        repairs.append(repair)
        loads.append(its_loads)
    all_checked = check_versions([(repair.source, repair.files) for repair in repairs], loads)
    for (source, files, result), checked in zip(repairs, all_checked, strict=True):
        advised = with_advice(checked, source.where, files, survey)
        result.findings, result.donor = advised.findings, advised.donor
    return repairs
