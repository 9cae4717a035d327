"""A crawl over a range of releases: the view, the figure, a repo's page and the export."""

import pytest
from playwright.sync_api import sync_playwright

from tests.browser import CHROMIUM, launch
from tests.comparison.change_cases import FOLDING_T5, METASPACE_ALONE, T5
from tests.helpers import MODEL, call_cli, edited, made_once, rows
from tests.hub_server import FakeHub, FakeRepo
from tokcensus.comparison.observer import BatchSize, Observer

pytestmark = pytest.mark.slow
REPOS = {
    "o/folding": (FOLDING_T5, 60),
    "o/copy": (edited(FOLDING_T5, MODEL, dropout_rate=0.2), 20),
    "o/spaces": (METASPACE_ALONE, 15),
    "o/steady": (T5, 5),
}
FIGURES = ["release_timeline", "regressions"]


def repos():
    return [FakeRepo(name, files, downloads=downloads) for name, (files, downloads) in REPOS.items()]


@pytest.fixture(scope="module")
def surveyed(tmp_path_factory):
    """Crawled up to 5.2, and then again when 5.3 is out."""

    def make(store):
        with FakeHub(repos()) as hub:
            for last in ("5.2", "5.3"):
                output = call_cli("crawl", "--store", store, "--verify", f"4.56..{last}", hub=hub).stdout
        (store / "output").write_text(output + call_cli("analyze", "--store", store, figures=FIGURES).stdout)

    return made_once(tmp_path_factory, "timeline", make)


def test_the_view_has_each_release_and_the_headline_keeps_its_pair(surveyed):
    own = "SELECT transformers, verdict, ids_change, cause FROM timeline WHERE repo_id = 'o/copy'"
    assert rows(surveyed, f"{own} ORDER BY position") == [
        *((version, "same", "none", None) for version in ("4.56.2", "4.57.6")),
        *((version, "changed", "edge cases", "normalizer") for version in ("5.0.0", "5.1.0", "5.2.0")),
        ("5.3.0", "same", "none", None),
    ]
    assert rows(surveyed, "SELECT DISTINCT compared_before, compared_after FROM tokenizers") == [
        ("4.57.6", "5.3.0")
    ]


def test_a_new_release_costs_one_load_for_each_distinct_tokenizer(surveyed):
    output = (surveyed / "output").read_text()
    assert "Ran 3 loads under transformers 4.57.6 and 5.3.0." in output
    assert "Ran 0 loads under transformers 4.56.2 to 5.3.0." in output


def test_the_figure_names_the_release_that_brought_each_regression_and_the_one_that_mended_it(surveyed):
    assert rows(
        surveyed, "SELECT cause, detail, brought_by, mended_by, repos, downloads FROM regressions"
    ) == [
        ("normalizer", "Precompiled → none", "5.0.0", "5.3.0", 2, 80),
        ("pre-tokenizer", "Metaspace → WhitespaceSplit + Metaspace", "5.0.0", None, 1, 15),
    ]
    changing = "SELECT transformers, download_share FROM release_timeline WHERE effect LIKE 'changes%'"
    assert dict(rows(surveyed, changing)) == {"5.0.0": 0.95, "5.1.0": 0.95, "5.2.0": 0.95, "5.3.0": 0.15}
    assert "75.0% of the observed repos break or get other ids" in (surveyed / "report/report.md").read_text()
    plot = (surveyed / "report/plots/release_timeline.svg").read_text()
    assert all(
        text in plot for text in ("Came with 5.0.0, mended in 5.3.0", "Observed by real loads: 4 of 4")
    )


def test_an_export_carries_the_timeline(surveyed, tmp_path):
    call_cli("export", tmp_path, "--store", surveyed)
    for sql in ("FROM timeline ORDER BY ALL", *FIGURES):
        assert rows(tmp_path, sql) == rows(surveyed, sql)
    assert rows(tmp_path, f"SELECT count(*) FROM '{tmp_path}/timeline.parquet'") == [(4 * 6,)]


@pytest.mark.skipif(not CHROMIUM, reason="no Chromium on PATH; install one or set CHROMIUM")
def test_a_bar_lists_its_repos_and_a_repo_s_page_has_its_strip(surveyed):
    with sync_playwright() as playwright:
        page = launch(playwright).new_page()
        page.goto((surveyed / "report/report.html").as_uri())
        page.click("#q-release_timeline .plot a[href*='5.1.0']")
        page.click("#lookup a[href^='#repo=o/copy']")
        page.wait_for_selector(".strip")
        assert page.locator(".strip .cell").all_inner_texts() == list("..eee.")
        assert "5.0.0 to 5.2.0" in page.inner_text("#lookup table")


def test_the_budget_goes_to_the_pair_for_all_and_then_to_the_range_for_the_most_downloaded(
    serve, store, monkeypatch
):
    def clock():
        """Time is up once the first batch of the range is stored."""
        return 1e9 if len(list(store.glob("observations/comparisons/*.parquet"))) > 1 else 0

    def save_each_batch(self, batch, results=Observer._results):
        self._known.save()
        return results(self, batch)

    monkeypatch.setattr("tokcensus.crawl.loading.monotonic", clock)
    monkeypatch.setattr("tokcensus.crawl.loading._BATCH_OF_A_TIMELINE", BatchSize(1, 1))
    monkeypatch.setattr("tokcensus.comparison.known_results._SAVE_SECONDS", 1e9)
    monkeypatch.setattr(Observer, "_results", save_each_batch)

    output = call_cli("crawl", "--store", store, "--verify", "4.56..5.0", hub=serve(*repos())).stdout

    assert rows(store, "SELECT count(ids_change) FROM tokenizers") == [(4,)]
    assert rows(store, "SELECT repo_id, count(*) FROM timeline GROUP BY ALL") == [("o/folding", 3)]
    assert "Observed by real loads: 1 of 4 repos, with 60.0% of the downloads." in output
    assert "wait for the next run: 3." in output
