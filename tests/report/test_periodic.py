import csv
import re

from tests.helpers import run_cli
from tests.hub_server import FakeRepo
from tokcensus.demo.builders import t5


def test_runs_on_a_changing_hub_give_the_diff_the_trend_and_the_index(serve, store):
    hub = serve(FakeRepo("o/steady", t5()), FakeRepo("o/edited", t5()), FakeRepo("o/deleted", t5()))
    reports = store / "reports"
    run_cli("periodic", "--store", store, hub=hub)
    first = (reports / "latest").resolve().name
    hub.repos["o/edited"].commit(t5("new"))
    del hub.repos["o/deleted"]
    run_cli("periodic", "--store", store, hub=hub)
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
    page = (reports / "latest/report.md").read_text()
    assert "| o/deleted | removed |" in page
    assert re.search(r"\| o/edited \| edited \|.*loads_v4: true -\\> false", page)

    hub.refuses_listing = True
    hub.add(FakeRepo("google-t5/t5-small", t5()))
    assert "incomplete" in run_cli("periodic", "--store", store, hub=hub, code=1).stderr
    assert sorted(path.name for path in reports.iterdir()) == [first, second, "index.html", "latest"]
    assert (reports / "latest").resolve().name == second
