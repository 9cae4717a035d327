import contextlib
import csv
import re
import subprocess
import time

import psutil
import pytest

from tests.helpers import call_cli, changes, cli_command, cli_environment, run_cli
from tests.hub_server import FakeRepo
from tokcensus.demo.builders import t5
from tokcensus.store.layout import Store
from tokcensus.store.prune import prune


def test_runs_on_a_changing_hub_give_the_diff_the_trend_and_the_index(serve, store):
    hub = serve(FakeRepo("o/steady", t5()), FakeRepo("o/edited", t5()), FakeRepo("o/deleted", t5()))
    reports = store / "reports"
    run_cli("periodic", "--store", store, hub=hub, short_report=True)
    first = (reports / "latest").resolve().name
    hub.repos["o/edited"].commit(t5("new"))
    del hub.repos["o/deleted"]
    call_cli("periodic", "--store", store, hub=hub, figures=["trend"])
    second = (reports / "latest").resolve().name

    assert re.findall(r'href="(\d[^/]+)/report.html"', (reports / "index.html").read_text()) == [
        second,
        first,
    ]
    with (reports / "latest/tables/trend.csv").open() as file:
        trend = [
            (row["period"], row["repo_share"])
            for row in csv.DictReader(file)
            if row["answer"].endswith("4.57")
        ]
    assert trend == [(first, "0.0"), (second, "0.5")]
    for name in ("report.html", "report.md"):
        links = [
            re.findall(r"\.\./([\w/.-]+)", (reports / crawl / name).read_text()) for crawl in (first, second)
        ]
        assert links == [["index.html", f"{second}/{name}"], ["index.html", f"{first}/{name}"]]
    page = (reports / "latest/report.md").read_text()
    assert "| o/deleted | removed |" in page
    assert re.search(r"\| o/edited \| edited \|.*loads_v4: true -\\> false", page)

    hub.refuses_listing = True
    hub.add(FakeRepo("google-t5/t5-small", t5()))
    assert "incomplete" in call_cli("periodic", "--store", store, hub=hub, code=1).stderr
    assert sorted(path.name for path in reports.iterdir()) == [first, second, "index.html", "latest"]
    assert (reports / "latest").resolve().name == second


@contextlib.contextmanager
def plotting(hub, store, *options):
    """A periodic run whose crawl is stored, stopped while its plotters are at work."""
    command = cli_command("periodic", "--store", store, *options)
    with psutil.Popen(command, env=cli_environment(hub), stderr=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + 120
            reports = options[-1] if options else store / "reports"
            while not any(reports.glob(".draft/plots/*")):
                assert process.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.02)
            process.suspend()
            yield process
        finally:
            process.kill()


@pytest.mark.slow
def test_a_second_run_is_refused_before_it_crawls(serve, store, tmp_path):
    hub, out = serve(FakeRepo("o/m", t5())), ("--out", tmp_path / "site")
    with plotting(hub, store, *out):
        hub.log.clear()
        for options in (("--store", store), ("--store", tmp_path / "other", *out)):
            assert "another periodic run" in call_cli("periodic", *options, hub=hub, code=2).stderr
    assert hub.log == []


@pytest.mark.slow
def test_a_kill_while_plotting_loses_no_change_and_leaves_no_process(serve, store):
    hub = serve(FakeRepo("o/m", t5()), FakeRepo("o/deleted", t5()))
    call_cli("periodic", "--store", store, hub=hub, figures=[])
    del hub.repos["o/deleted"]
    with plotting(hub, store) as process:
        children = process.children(recursive=True)
    deadline = time.monotonic() + 60
    while any(map(is_alive, children)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert children
    assert not any(map(is_alive, children))

    assert prune(Store(store), 1) == []
    hub.add(FakeRepo("o/fresh", t5()))
    call_cli("periodic", "--store", store, hub=hub, figures=["trend"])
    assert "| o/deleted | removed |" in (store / "reports/latest/report.md").read_text()
    assert changes(store) == {"o/deleted": "removed", "o/fresh": "new"}
    assert len(prune(Store(store), 1)) == 2


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
