"""The commands that write a report."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokcensus.cli.options import DEFAULT_STORE, IncludePrivateOption, SnapshotOption, StoreOption
from tokcensus.cli.output import say
from tokcensus.store.exports import hub_address
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Manifest

if TYPE_CHECKING:
    from tokcensus.report.pages import Headline

OutOption = Annotated[
    Path | None, typer.Option("--out", metavar="DIR", help="[default: STORE/report; for hf://, ./report]")
]


def analyze(
    store: StoreOption = DEFAULT_STORE,
    out: OutOption = None,
    snapshot: SnapshotOption = None,
    includes_private: IncludePrivateOption = False,
) -> None:
    """Run every query; write tables, plots, report.html and report.md."""
    from tokcensus.query.survey import Survey
    from tokcensus.report.build import build_report
    from tokcensus.report.export import as_seen_by
    from tokcensus.report.shareable import Audience

    out = out or (Path() if hub_address(store) else store) / "report"
    # Private repos are in a crawl only because the user named them. Gated ones come with any survey.
    with as_seen_by(
        Audience(sees_private=True, sees_gated=includes_private), Survey(store, snapshot)
    ) as survey:
        print_headlines(survey.manifest, build_report(survey, out), out)


def demo(store: StoreOption = DEFAULT_STORE / "demo", out: OutOption = None) -> None:
    """Analyze constructed tokenizers, with no network."""
    from tokcensus.demo.examples import write_demo

    write_demo(Store(store))
    analyze(store, out)


def print_headlines(manifest: Manifest, headlines: list[Headline], out: Path) -> None:
    say(f"Crawl {manifest.summary}")
    for headline in headlines:
        say()
        say(f"* {headline.title}")
        for line in filter(None, (headline.sentence, headline.definition)):
            say(f"  {line}")
    say()
    say(f"Report: {out / 'report.html'}")
