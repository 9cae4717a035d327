from tests.helpers import CONFIG, MODEL, call_cli, call_json, changes, crawl, rows
from tests.hub_server import FakeRepo
from tokcensus.crawl.hub_crawl import CrawlOptions
from tokcensus.demo.builders import donut, pairs, t5, words


def repos(*names):
    return [FakeRepo(f"o/{name}", t5(), downloads=100 - rank) for rank, name in enumerate(names)]


def test_each_kind_of_change_is_told_apart(serve, store):
    hub = serve(*repos("same", "card", "spaces", "edited", "deleted", "broken", "locked"))
    crawl(hub, store)
    hub.repos["o/same"].downloads += 5
    hub.repos["o/card"].commit({"README.md": b"new", MODEL: t5()[MODEL] | {"dropout": 0.2}})
    hub.repos["o/spaces"].commit({CONFIG: hub.repos["o/spaces"].files[CONFIG].read() + b"\n\n"})
    hub.repos["o/edited"].commit(t5(count=48))
    hub.repos["o/broken"].commit(t5(count=3))
    hub.repos["o/locked"].gated = True
    del hub.repos["o/deleted"]
    hub.add(FakeRepo("o/fresh", t5()))
    hub.fault = lambda kind, request: 500 if "o/broken" in request.path else None
    crawl(hub, store)

    found = {row["repo_id"]: row for row in call_json("diff", "--store", store)}
    assert {repo_id: row["change"] for repo_id, row in found.items()} == {
        "o/edited": "edited",
        "o/deleted": "removed",
        "o/fresh": "new",
        "o/broken": "lost_coverage",
        "o/locked": "lost_coverage",
    }
    assert {"fact": "extra_ids", "old": "100", "new": "48"} in found["o/edited"]["facts"]


def test_an_unfinished_listing_removes_nothing(serve, store):
    hub = serve(*repos("a", "b", "c"), page_size=2)
    crawl(hub, store)
    hub.fault = lambda kind, request: 504 if "cursor" in request.query else None
    assert not crawl(hub, store).is_complete
    assert changes(store) == {"o/c": "lost_coverage"}


def test_another_scope_or_rank_is_no_removal(serve, store):
    hub = serve(*repos("a", "b", "c"))
    crawl(hub, store)
    crawl(hub, store, limit=2)
    assert changes(store) == {"o/c": "left"}
    hub.repos["o/c"].downloads = 1000
    crawl(hub, store, limit=2)
    assert changes(store) == {"o/b": "left", "o/c": "entered"}


def test_the_trend_keeps_to_complete_crawls_of_one_scope(serve, store):
    hub = serve(*repos("a", "b", "c"))
    first = crawl(hub, store)
    crawl(hub, store, limit=1)
    hub.add(FakeRepo("o/new", t5("new")))
    hub.fault = lambda kind, request: 500 if "o/new" in request.path else None
    crawl(hub, store)
    hub.fault = lambda kind, request: None
    last = crawl(hub, store, limit=50)  # a limit that is never reached is still a census
    trend = [row[:4] for row in rows(store, "trend") if row[1] == "a predicted failure on 4.57"]
    assert [(period, n, total) for period, _, n, total in trend] == [
        (first.snapshot_id, 0, 3),
        (last.snapshot_id, 1, 4),
    ]


def test_moved_ids_are_named(serve, store):
    hub = serve(FakeRepo("o/tags", donut(pairs("total", "date"))), *repos("words", "more"))
    crawl(hub, store)
    hub.repos["o/tags"].commit(donut(pairs("date", "total")))
    hub.repos["o/words"].commit(t5(vocabulary=["▁", "b", "a", *words()[3:]]))
    hub.repos["o/more"].commit(t5(added=["<a>"]))
    crawl(hub, store)
    found = {row["repo_id"]: row["detail"] for row in call_json("diff", "--store", store)}
    assert found["o/tags"].startswith('4 tokens moved: "<s_total>" 48 → 50, "</s_total>" 49 → 51')
    assert found["o/words"].startswith('2 tokens moved: "a" 4 → 5, "b" 5 → 4')
    assert "moved" not in found["o/more"]


def test_a_change_counts_the_tokenizers_that_the_repo_has_or_had(serve, store):
    folders = {f"{count}/{name}": value for count in (1, 2) for name, value in t5(count=count).items()}
    hub = serve(*repos("a", "gone", "gone-too"))
    crawl(hub, store)
    del hub.repos["o/gone"], hub.repos["o/gone-too"]
    hub.add(FakeRepo("o/two", folders))
    crawl(hub, store, options=CrawlOptions(accepts_collapse=True))
    counted = "SELECT answer, repos, tokenizers, tokenizer_total FROM what_changed"
    assert rows(store, counted) == [("removed", 2, 1, 3), ("new", 1, 2, 3)]


def test_the_report_says_why_crawls_cannot_be_compared(serve, store):
    def report():
        call_cli("analyze", "--store", store, figures=["trend", "what_changed"])
        text = (store / "report/report.md").read_text()
        return text, "plots/trend.png" in text

    hub = serve(*repos("a", "b", "c"))
    first = crawl(hub, store)
    text, has_trend = report()
    assert (text.count("There is no earlier crawl at hand"), has_trend) == (2, False)
    crawl(hub, store, limit=2)
    text, has_trend = report()
    assert (text.count(f"{first.snapshot_id}, asked for other repos."), has_trend) == (2, False)
    crawl(hub, store, limit=2, options=CrawlOptions(skips_config=True))
    assert "read config.json, which this one skipped. A trend takes" in report()[0]
    crawl(hub, store)
    assert report()[1]
