"""The report of 50,000 repos: making it, and using it in Chromium."""

import statistics
import time
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import sync_playwright

from benchmarks.measure import crawl, python, report
from tests.browser import launch
from tests.hub_server import FakeHub
from tests.hub_server.population import declare_bases, population

_SEARCHES = ("o", "model-1", "donut field_7", "STEPS_REBUILT", "no-such-name")
# From a keystroke to the frame that shows its result, in milliseconds.
_TIME_A_SEARCH = """async (text) => {
  const [box, lookup] = ["search", "lookup"].map((id) => document.getElementById(id));
  const start = performance.now();
  box.value = text;
  box.dispatchEvent(new Event("input"));
  while (lookup.ariaBusy === "true") await new Promise((resolve) => setTimeout(resolve));
  await new Promise(requestAnimationFrame);
  if (!document.getElementById("count")) throw new Error(lookup.textContent);
  return performance.now() - start;
}"""


class Browsing(NamedTuple):
    """In seconds. The first two start from an empty tab."""

    repo_page: float
    first_search: float
    search: float


def browse(path: Path, repo_id: str) -> Browsing:
    """The median of three visits."""
    visits = []
    with sync_playwright() as playwright, launch(playwright) as browser:
        for _ in range(3):
            with browser.new_page() as tab:
                start = time.perf_counter()
                tab.goto(f"{path.as_uri()}#repo={repo_id}")
                tab.wait_for_selector("#lookup h3:text('Outcomes')")
                repo_page = time.perf_counter() - start
            with browser.new_page() as tab:
                start = time.perf_counter()
                tab.goto(path.as_uri())
                tab.evaluate(_TIME_A_SEARCH, repo_id.partition("/")[2])
                first_search = time.perf_counter() - start
                slowest = max(tab.evaluate(_TIME_A_SEARCH, text) for text in _SEARCHES) / 1000
            visits.append((repo_page, first_search, slowest))
    return Browsing(*map(statistics.median, zip(*visits, strict=True)))


def page(scratch: Path) -> None:
    def measured(count: int) -> tuple[float, float, Browsing]:
        repos, store = population(count, vocabulary_size=200)[0], scratch / str(count)
        with FakeHub([*repos, *declare_bases(repos)]) as hub:
            crawl(hub, store, "--discovery", "tags")
        runs = [python("-m", "tokcensus", "analyze", "--store", store).seconds for _ in range(3)]
        path = store / "report/report.html"
        assert not path.with_name("report-data").exists()
        return statistics.median(runs), path.stat().st_size / 1e6, browse(path, repos[-1].id)

    (small_run, small_size, small), (run, size, large) = measured(500), measured(50_000)
    for case, value, baseline, unit, limit in (
        ("`analyze`, 50,000 repos", run, small_run, "s", 15),
        ("report.html", size, small_size, "MB", 10),
        ("From opening it to a first search's result", large.first_search, small.first_search, "s", 2),
        ("From opening it to a repo's page", large.repo_page, small.repo_page, "s", 2),
        ("The slowest of five searches", large.search * 1000, small.search * 1000, "ms", 200),
    ):
        figure = f"{value:.1f} {unit}, {value / baseline:.1f}x that of 500 repos"
        report(case, figure, f"under {limit} {unit}", value < limit)
