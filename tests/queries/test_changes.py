from tests.helpers import CONFIG, MODEL, call_json, changes, crawl, rows
from tests.hub_server import FakeRepo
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
    assert changes(store) == {"o/c": "scope"}
    hub.repos["o/c"].downloads = 1000
    crawl(hub, store, limit=2)
    assert changes(store) == {"o/b": "scope", "o/c": "scope"}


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
