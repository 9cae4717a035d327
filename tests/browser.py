import csv
import os
import shutil

import pytest
from playwright.sync_api import expect

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ("google-chrome", "chromium", "chromium-browser"))), None
)


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="no Chromium on PATH; install one or set CHROMIUM")


def visit(page, fragment):
    """As a link from elsewhere would."""
    address = f"{page.url.partition('#')[0]}#{fragment}"
    page.goto("about:blank")
    page.goto(address)
    expect(page.locator("#lookup")).to_have_attribute("aria-busy", "false")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    return " ".join(page.inner_text("#lookup").split())


def expect_listed(page, names):
    expect(page.locator("#lookup tbody td:first-child > a")).to_have_text(names)


def downloaded(page, selector):
    with page.expect_download() as download:
        page.click(selector)
    with download.value.path().open(encoding="utf-8") as file:
        return list(csv.DictReader(file))
