"""Keeps a dated report for each crawl, an index of them, and a link to the latest."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import filelock
import msgspec

from tokcensus.errors import TokcensusError
from tokcensus.query.survey import Survey
from tokcensus.report.build import build_report
from tokcensus.report.crawl_links import link_reports
from tokcensus.report.pages import Headline
from tokcensus.report.templating import template
from tokcensus.store.parts import write_atomically

_SUMMARY = "summary.json"


class _Summary(msgspec.Struct):
    """What the index shows of a report. It lies beside the report, and outlives a prune."""

    snapshot_id: str
    finished_at: str
    sequence: int
    population: str
    headlines: list[str]


@contextlib.contextmanager
def only_run(lock: Path) -> Iterator[None]:
    """Holds a lock that the system drops when the process dies, however it dies."""
    lock.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(lock).acquire(timeout=0)
    except filelock.Timeout:
        raise TokcensusError(
            f"another periodic run is already running on {lock.parent} and holds its lock; wait for it"
        ) from None
    with held:
        yield


def reported_crawls(reports: Path) -> set[str]:
    return {path.parent.name for path in reports.glob(f"[0-9]*/{_SUMMARY}")}


def publish_report(survey: Survey, reports: Path) -> list[Headline]:
    """Writes a dated report. The link moves last, so a failure leaves it on the last good one."""
    manifest = survey.manifest
    draft = reports / ".draft"
    shutil.rmtree(draft, ignore_errors=True)
    headlines = build_report(survey, draft)
    titles = [f"{found.title}. {found.out_of}. {found.observed}".rstrip() for found in headlines]
    summary = _Summary(
        manifest.snapshot_id, manifest.finished_at, manifest.sequence, manifest.population, titles
    )
    write_atomically(draft / _SUMMARY, msgspec.json.encode(summary))
    draft.rename(reports / manifest.snapshot_id)

    summaries = [
        msgspec.json.decode(path.read_bytes(), type=_Summary) for path in reports.glob(f"[0-9]*/{_SUMMARY}")
    ]
    summaries.sort(key=lambda entry: (entry.finished_at, entry.sequence), reverse=True)
    link_reports(reports, [entry.snapshot_id for entry in reversed(summaries)])
    write_atomically(reports / "index.html", template("index.html").render(summaries=summaries).encode())
    _point(reports / "latest", manifest.snapshot_id)
    return headlines


def _point(link: Path, target: str) -> None:
    if link.is_dir() and not link.is_symlink():  # an archive or a copy has turned the link into a folder
        shutil.rmtree(link)
    fresh = link.with_name(f".latest-{os.getpid()}")
    fresh.symlink_to(target, target_is_directory=True)
    fresh.replace(link)
