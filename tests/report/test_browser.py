import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ("google-chrome", "chromium", "chromium-browser"))), None
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no Chromium on PATH; install one or set CHROMIUM")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


@pytest.fixture
def page(browser, awkward_report, tmp_path):
    """The report alone in a folder, on a phone. Any request, dialog or error fails the test."""
    alone = shutil.copy(awkward_report[0] / "report.html", tmp_path / "alone.html").as_uri()
    page, events = browser.new_page(viewport={"width": 360, "height": 740}), []
    page.on(
        "request",
        lambda request: request.url == alone or request.url.startswith("data:") or events.append(request),
    )
    for event in ("dialog", "pageerror", "console"):
        page.on(event, lambda what: events.append(what))
    page.goto(alone)
    yield page
    page.close()
    assert events == []


def first_column(page):
    return page.locator("#explorer tbody td:first-child").all_inner_texts()


def test_the_page_is_whole_and_fits_a_phone(page):
    assert page.evaluate(
        "[...document.images].every(image => image.naturalWidth > 0 && image.alt.length > 20)"
    )
    assert page.evaluate(
        "[...document.querySelectorAll('a[href^=\"#\"]')].every(a => document.querySelector(a.hash))"
    )
    page.evaluate("document.querySelectorAll('details').forEach(details => { details.open = true })")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("h2").first.inner_text() == "Headline findings"


def test_tokens_stay_text(page):
    cells = page.locator("td").all_text_contents()
    assert {"</script><script>alert(1)</script>", "$x^$", r"\x1b[31m", "合計ยอดรวม"} <= set(cells)
    assert first_column(page)[0] == r"o/x0/<img src=x onerror=alert(1)>\x1b"


def test_the_table_sorts_filters_and_pages(page):
    assert page.inner_text("#explorer-count") == "1–25 of 39"
    page.click("#explorer-next")
    assert len(first_column(page)) == 14
    for _ in range(2):
        page.click("#explorer th:has-text('downloads')")
    assert first_column(page)[:2] == ["o/t29", "o/t28"]
    page.fill("#explorer-filter", "SINGLE t5")
    assert first_column(page) == ["o/t00"]
