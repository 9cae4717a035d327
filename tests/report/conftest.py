import pytest
from playwright.sync_api import sync_playwright

from tests.browser import launch
from tests.helpers import MODEL, crawl, made_once, run_cli
from tests.hub_server import FakeHub, FakeRepo
from tokcensus.demo.builders import donut, pairs, t5

AWKWARD = [
    "</script><script>alert(1)</script>",
    "$x^$",
    "=1+1",
    "a|b",
    "[/INST](x)",
    "\x1b[31m",
    "合計ยอดรวม",
    "w" * 300,
]


@pytest.fixture(scope="session")
def awkward_report(tmp_path_factory):
    """A report where strangers chose the prompts and folder names: (folder, terminal output, tokens)."""
    store = made_once(tmp_path_factory, "awkward", analyze_awkward_repos)
    return store / "report", (store / "terminal").read_bytes().decode(), AWKWARD


def analyze_awkward_repos(store):
    repos = [
        FakeRepo(
            f"o/d{number}",
            donut([token, *pairs("\x1b[31m")], start=token),
            tags=("donut",),
            base_model="o/base",
        )
        for number, token in enumerate(AWKWARD)
    ]
    repos += [FakeRepo(f"o/t{n:02}", t5(count=n + 1), downloads=n) for n in range(60)]
    twin = t5(count=99)
    repos += [
        FakeRepo("o/base", donut(), tags=()),
        FakeRepo("o/twin", twin, downloads=1),
        FakeRepo("o/bad-config", twin | {MODEL: b"{"}),
        FakeRepo("o/gated", twin, gated=True),
        FakeRepo("o/bare", {MODEL: twin[MODEL]}),
    ]
    repos += [
        FakeRepo(
            f"o/x{n}", {f"<img src=x onerror=alert(1)>\x1b/{name}": value for name, value in t5().items()}
        )
        for n in range(2)
    ]
    with FakeHub(repos) as hub:
        crawl(hub, store)
    (store / "terminal").write_bytes(run_cli("analyze", "--store", store).stdout.encode())


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def tab(browser):
    """A phone. Any request to the network, dialog or error fails the test."""
    tab, events = browser.new_page(viewport={"width": 390, "height": 740}), []
    tab.on("request", lambda sent: sent.url.startswith(("file:", "data:", "blob:")) or events.append(sent))
    for event in ("dialog", "pageerror"):
        tab.on(event, lambda what: events.append(what))
    tab.on("console", lambda said: "FILE_NOT_FOUND" in said.text or events.append(said))
    yield tab
    tab.close()
    assert events == []
