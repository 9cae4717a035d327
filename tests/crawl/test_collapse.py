import pytest
from aiohttp import web

from tests.helpers import BERT, SPIECE, call_cli, changes, crawl, rows, statuses
from tests.hub_server import FakeRepo, in_lfs
from tests.hub_server.routes import error
from tokcensus.crawl.hub_crawl import CrawlOptions
from tokcensus.demo.builders import donut, t5
from tokcensus.store.layout import Store
from tokcensus.store.prune import prune

ACCEPT = CrawlOptions(accepts_collapse=True)


def repos(count, files=None, name="m", **fields):
    files = FakeRepo("o/template", files or t5(count=2)).files  # encoded and hashed once for all
    return [FakeRepo(f"o/{name}{n}", files, downloads=n, **fields) for n in range(count)]


def delete(hub, count):
    for repo_id in list(hub.repos)[:count]:
        del hub.repos[repo_id]


def refuse_files(hub, status=401):
    hub.fault = lambda kind, request: status if kind in ("resolve", "tree") else None


def test_an_empty_listing_costs_neither_the_report_nor_the_good_crawl(serve, store):
    hub, periodic = serve(*repos(30)), ("periodic", "--store", store)
    call_cli(*periodic, hub=hub, figures=[])
    good = Store(store).manifest().snapshot_id
    delete(hub, 30)
    message = call_cli(*periodic, hub=hub, code=1).stderr
    assert "the listing held no repo (if that is real, pass --accept-collapse)" in message
    assert set(changes(store).values()) == {"lost_coverage"}
    assert prune(Store(store), 1) == []
    assert (store / "reports/latest").resolve().name == good

    call_cli(*periodic, "--accept-collapse", hub=hub, figures=[])
    assert list(changes(store).values()) == ["removed"] * 30
    assert "accepted as real: the listing" in (store / "reports/latest/report.md").read_text()


@pytest.mark.parametrize(
    ("total", "deleted", "is_complete"),
    [(200, 20, True), (200, 21, False), (40, 10, True), (40, 11, False), (3, 2, True), (5, 3, False)],
)
def test_how_many_repos_may_leave_the_listing(serve, store, total, deleted, is_complete):
    hub = serve(*repos(total))
    crawl(hub, store)
    delete(hub, deleted)
    assert crawl(hub, store).is_complete == is_complete


@pytest.mark.parametrize(("deleted", "change"), [(10, "removed"), (11, "lost_coverage")])
def test_repos_count_as_removed_only_short_of_a_collapse(serve, store, deleted, change):
    hub = serve(*repos(40))
    crawl(hub, store)
    delete(hub, deleted)
    crawl(hub, store)
    assert list(changes(store).values()) == [change] * deleted


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({}, {"discovery": "complete"}),
        ({"discovery": "complete"}, {"limit": 350}),
        ({"discovery": "complete"}, {"sample": 5, "seed": 0}),
        ({"limit": 30}, {"limit": 30}),
        ({"limit": 350}, {"limit": 350}),
        ({"sample": 5, "seed": 0}, {"sample": 5, "seed": 0}),
    ],
)
def test_a_collapse_stands_until_it_is_accepted(serve, store, first, second):
    hub = serve(*repos(40))
    good = crawl(hub, store, **first)
    delete(hub, 32)
    assert [crawl(hub, store, **second).is_complete for _ in range(2)] == [False, False]
    assert good not in prune(Store(store), 1)
    assert crawl(hub, store, options=ACCEPT, **second).is_complete
    assert crawl(hub, store, **second).is_complete


def fail_one(hub, repo_id):
    hub.repos[repo_id].commit(t5(count=9))
    hub.fault = lambda kind, request: 400 if f"/{repo_id}/" in request.path else None


def test_a_crawl_with_a_failed_repo_is_still_a_baseline(serve, store):
    hub = serve(*repos(40))
    fail_one(hub, "o/m0")
    good = crawl(hub, store)
    delete(hub, 37)
    assert not good.is_complete
    assert "37 of the 40 repos" in crawl(hub, store).incomplete_reason
    assert prune(Store(store), 1) == []


def test_an_accepted_collapse_stays_accepted_although_a_repo_failed(serve, store):
    hub = serve(*repos(40))
    crawl(hub, store)
    delete(hub, 20)
    fail_one(hub, "o/m39")
    assert not crawl(hub, store, options=ACCEPT).is_complete
    hub.fault = lambda kind, request: None
    assert crawl(hub, store).is_complete


def test_a_crawl_of_failures_does_not_erase_what_the_repos_held(serve, store):
    hub = serve(*repos(30))
    crawl(hub, store)
    for repo in list(hub.repos.values())[:15]:
        repo.commit({"README.md": b"edited"})
    refuse_files(hub, 400)
    assert not crawl(hub, store).is_complete
    for repo in list(hub.repos.values())[:15]:
        repo.overrides = {"siblings": [{"rfilename": "README.md"}]}
    assert "15 of the 30 repos that had a tokenizer" in crawl(hub, store).incomplete_reason


def test_strays_whose_file_lists_come_back_are_no_loss(serve, store):
    hidden = {"tags": (), "overrides": {"siblings": [], "config": {}}}
    hub = serve(*repos(1, name="hidden", **hidden), *repos(3), *repos(12, BERT, "stray", **hidden))
    crawl(hub, store, discovery="complete")
    delete(hub, 1)
    for repo in hub.repos.values():
        repo.overrides = {}
    assert crawl(hub, store, discovery="complete").is_complete
    assert changes(store) == {"o/hidden0": "removed"} | {f"o/stray{n}": "left" for n in range(12)}


def test_a_narrower_crawl_is_no_collapse(serve, store):
    hub = serve(*repos(20), *repos(20, donut(), "d", tags=("donut",)))
    hub.add(*repos(20, t5(model_type="blip-2"), "untagged", tags=()))
    crawl(hub, store, discovery="complete")
    assert crawl(hub, store, families=("donut",)).is_complete
    assert crawl(hub, store).is_complete
    assert crawl(hub, store, limit=3).is_complete


def test_one_empty_query_cannot_hide_in_a_top_n(serve, store):
    hub = serve(*repos(30), *repos(30, donut(), "d", tags=("donut",)))
    crawl(hub, store, limit=24)
    hub.fault = lambda kind, request: web.json_response([]) if request.query.get("filter") == "t5" else None
    assert "none of the 12 repos" in crawl(hub, store, limit=24).incomplete_reason


def test_a_401_on_every_file_deletes_nothing(serve, store):
    hub = serve(*repos(30))
    refuse_files(hub)
    assert "30 of the 30 repos asked for a file answered as if deleted" in crawl(hub, store).incomplete_reason
    assert set(statuses(store).values()) == {"failed"}
    assert crawl(hub, store, options=ACCEPT).is_complete
    assert set(statuses(store).values()) == {"gone"}


def test_unchanged_repos_do_not_hide_a_401_on_every_file(serve, store):
    hub = serve(*repos(100))
    crawl(hub, store)
    for number in range(4):
        hub.repos[f"o/m{number}"].commit({"README.md": b"edited"})
    refuse_files(hub)
    assert not crawl(hub, store).is_complete
    assert list(changes(store).values()) == ["lost_coverage"] * 4


def test_repos_that_needed_no_request_do_not_hide_a_401_on_every_file(serve, store):
    hub, no_config = serve(*repos(1)), CrawlOptions(skips_config=True)
    crawl(hub, store, options=no_config)
    hub.add(*repos(100, name="copy"), *repos(4, t5(count=3), "own"))
    hub.fault = lambda kind, request: 401 if kind == "resolve" else None
    assert "4 of the 4 repos asked for a file" in crawl(hub, store, options=no_config).incomplete_reason


@pytest.mark.parametrize(("refusal", "word"), [((451,), "disabled"), ((401, "GatedRepo"), "gated")])
def test_refusals_that_the_listing_did_not_foretell_are_doubted(serve, store, refusal, word):
    hub = serve(*repos(1))
    crawl(hub, store)
    hub.add(*repos(20, t5(count=3), "new"))
    hub.fault = lambda kind, request: error(*refusal) if kind == "resolve" else None
    for _ in range(2):
        assert f"answered as if {word}" in crawl(hub, store).incomplete_reason
    crawl(hub, store, options=ACCEPT)
    assert crawl(hub, store).is_complete


@pytest.mark.parametrize("scope", [{}, {"inputs": tuple(f"o/m{n}" for n in range(12))}])
def test_repos_that_are_known_to_be_gated_are_no_collapse(serve, store, scope):
    assert crawl(serve(*repos(12, gated=True)), store, **scope).is_complete


def test_a_stale_list_of_names_is_no_collapse_but_losing_its_repos_is(serve, store):
    hub = serve(*repos(12))
    names = tuple(f"o/m{n}" for n in range(30))
    assert crawl(hub, store, inputs=names).is_complete
    delete(hub, 12)
    assert "12 of 30 repos answered as if deleted" in crawl(hub, store, inputs=names).incomplete_reason


def test_a_blocked_cdn_is_not_so_many_lost_files(serve, store):
    hub = serve(*repos(12, in_lfs(t5(slow=True), SPIECE), "lfs"), *repos(200))
    hub.fault = lambda kind, request: 403 if kind == "cdn" else None
    assert "file storage refused 12 repos" in crawl(hub, store).incomplete_reason


@pytest.mark.parametrize("has_baseline", [True, False])
def test_file_lists_that_are_all_empty_do_not_stick(serve, store, has_baseline):
    hub = serve(*repos(12, overrides={"siblings": []}))
    if has_baseline:
        crawl(hub, store)
    for repo in hub.repos.values():
        repo.commit({"README.md": b"edited"})
    hub.fault = lambda kind, request: web.json_response([]) if kind == "tree" else None
    assert not crawl(hub, store).is_complete
    hub.fault = lambda kind, request: None
    assert crawl(hub, store).is_complete
    assert set(statuses(store).values()) == {"ok"}


def test_rows_without_an_id_are_never_dropped_in_silence(serve, store):
    hub = serve(*repos(5), *repos(1, name="nameless", overrides={"id": None}))
    assert "1 of the listing's 6 rows had no id" in crawl(hub, store, discovery="complete").incomplete_reason
    hub.add(*repos(1000, {"README.md": b""}, "other", tags=()))
    assert crawl(hub, store, discovery="complete").is_complete
    assert rows(store, "SELECT caveats FROM snapshots WHERE is_complete") == [
        (["Rows of the listing that had no id and were left out: 1."],)
    ]


@pytest.mark.parametrize("scope", [{"discovery": "complete"}, {"families": ("all",), "authors": ("o",)}])
def test_a_first_listing_that_ends_early_is_no_census(serve, store, scope):
    hub = serve(*repos(12), page_size=5)

    def end_early(kind, request):
        is_last_page = request.query.get("sort") == "createdAt" and request.query.get("cursor") == "0:10"
        return web.json_response([]) if is_last_page else None

    hub.fault = end_early
    manifest = crawl(hub, store, **scope)
    assert "the listing ended without 2 of the 12 repos" in manifest.incomplete_reason
    assert "a census" not in manifest.population

    hub.fault = lambda kind, request: None
    assert crawl(hub, store, **scope).is_complete


def test_a_repo_that_is_newer_than_the_walk_is_not_missed_by_it(serve, store):
    hub = serve(*repos(3))

    def add_later(kind, request):
        if request.query.get("sort") == "downloads":
            hub.repos["o/new"] = FakeRepo("o/new", t5(), created_at="2099-01-01T00:00:00.000Z", number=99)

    hub.fault = add_later
    assert crawl(hub, store, discovery="complete").is_complete
