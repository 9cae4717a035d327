"""Replies of the real Hub about one repo, none of which may hold up a census or make it wrong."""

import pytest
from aiohttp import web

from tests.helpers import (
    CONFIG,
    JSON,
    SPIECE,
    call_cli,
    changes,
    crawl,
    crawled,
    rows,
    statuses,
    without,
)
from tests.hub_server import FakeRepo, in_lfs
from tests.hub_server.routes import FINE_GRAINED_REFUSAL, error
from tokcensus.crawl.hub_crawl import CrawlOptions
from tokcensus.demo.builders import t5, words
from tokcensus.query.catalog import questions
from tokcensus.query.survey import Survey
from tokcensus.report.figures import answer
from tokcensus.store.blobs import BlobStore

LOGS = {f"zlogs/{n}": b"" for n in range(1200)}


def test_a_link_that_has_expired_is_no_lost_file(serve, store):
    hub, refusals = serve(FakeRepo("o/m", in_lfs(t5(slow=True), SPIECE))), [403, 403]
    hub.fault = lambda kind, request: refusals.pop() if kind == "cdn" and refusals else None
    crawl(hub, store)
    assert (refusals, statuses(store)) == ([], {"o/m": "ok"})


@pytest.mark.slow
def test_a_lost_file_is_final_for_this_crawl_and_asked_for_in_the_next(serve, store):
    hub = serve(FakeRepo("o/m", in_lfs(t5(), JSON, is_lost=True)), FakeRepo("o/fine", t5()))
    assert crawl(hub, store).is_complete
    assert rows(store, "SELECT status, reason FROM repos WHERE repo_id = 'o/m'") == [
        ("lost_file", f"{JSON}: the Hub's storage does not serve it (HTTP 403 AccessDenied)")
    ]
    assert [row[:3] for row in rows(store, "coverage_funnel")] == [("lost_file", 1, 2), ("parsed", 1, 2)]
    hub.repos["o/m"].files[JSON].is_lost = False
    crawl(hub, store)
    assert changes(store) == {"o/m": "regained_coverage"}


@pytest.mark.parametrize("scope", [{}, {"inputs": ("o/gated", "o/open")}], ids=["listed", "named"])
def test_a_gated_repo_is_gated_whatever_the_store_holds(serve, store, scope):
    hub = serve(FakeRepo("o/open", t5()), FakeRepo("o/gated", t5(), gated=True), approves_gated=True)
    crawl(hub, store, token=hub.token, **scope)
    assert statuses(store) == {"o/open": "ok", "o/gated": "ok"}
    hub.is_token_fine_grained = True
    for edit in ({}, {"README.md": b"a new commit, with the same hashes"}):
        hub.repos["o/gated"].commit(edit)
        assert crawl(hub, store, token=hub.token, **scope).is_complete
        repo = crawled(store)["o/gated"]
        assert repo.status == "gated"
        assert FINE_GRAINED_REFUSAL in repo.reason


@pytest.mark.parametrize(
    ("is_listed_as_gated", "message", "status"),
    [
        (False, FINE_GRAINED_REFUSAL, "gated"),
        (True, "Not for you", "gated"),
        (False, "Not for you", "failed"),
    ],
)
def test_either_the_listing_or_the_wording_shows_a_gate(serve, store, is_listed_as_gated, message, status):
    hub = serve(FakeRepo("o/m", t5(), gated=is_listed_as_gated))
    body = {"error": f"{message} {hub.token}"}
    hub.fault = lambda kind, request: web.json_response(body, status=403) if kind == "resolve" else None
    crawl(hub, store, token=hub.token)
    (repo,) = crawled(store).values()
    assert (repo.status, f'"{message} [token]"' in repo.reason) == (status, True)


def assert_holds_the_config(store, served):
    repo = crawled(store)[served.id]
    (key,) = (ref.blob for ref in repo.folders[0].files if ref.name == CONFIG)
    assert (repo.status, BlobStore(store / "blobs").get(key).data) == ("ok", served.files[CONFIG].read())


@pytest.mark.parametrize("options", [{}, {"is_plain": True}], ids=["hub", "no tree"])
@pytest.mark.parametrize("use_trees", [True, False])
def test_a_404_on_a_listed_file_is_a_failure_that_heals(serve, store, options, use_trees):
    hub, options = serve(FakeRepo("o/m", t5(count=7)), **options), CrawlOptions(use_trees=use_trees)
    hub.fault = lambda kind, request: error(404, "EntryNotFound") if request.path.endswith(CONFIG) else None
    assert not crawl(hub, store, options=options).is_complete
    assert statuses(store) == {"o/m": "failed"}
    hub.fault = lambda kind, request: None
    crawl(hub, store, options=options)
    assert_holds_the_config(store, hub.repos["o/m"])


def test_a_block_page_is_no_lost_file(serve, store):
    hub, page = serve(FakeRepo("o/m", in_lfs(t5(), JSON))), "<HTML><body>Blocked</body></HTML>"
    hub.fault = lambda kind, request: web.Response(status=403, text=page) if kind == "cdn" else None
    crawl(hub, store)
    assert statuses(store) == {"o/m": "failed"}


def test_an_empty_tree_is_no_proof_and_does_not_stick(serve, store):
    hub = serve(
        FakeRepo("o/404", t5(count=7)),
        FakeRepo("o/huge", t5() | LOGS),
        FakeRepo("o/unlisted", t5(), overrides={"siblings": []}),
    )

    def fault(kind, request):
        if kind == "tree":
            return web.json_response([])
        return error(404, "EntryNotFound") if request.path.endswith(CONFIG) else None

    hub.fault = fault
    crawl(hub, store)
    assert statuses(store) == {"o/404": "failed", "o/huge": "failed", "o/unlisted": "no_tokenizer"}
    hub.fault = lambda kind, request: None
    crawl(hub, store)
    assert set(statuses(store).values()) == {"ok"}


def test_a_repo_with_no_commit_is_empty(serve, store):
    hub = serve(FakeRepo("o/m", t5()), FakeRepo("o/my-t5", {}, tags=(), overrides={"sha": None}))
    assert crawl(hub, store, discovery="complete").is_complete
    assert statuses(store) == {"o/m": "ok", "o/my-t5": "no_tokenizer"}


@pytest.mark.parametrize("others", [{}, LOGS], ids=["few files", "many files"])
def test_a_stored_result_that_lacks_a_listed_file_is_not_reused(serve, store, others):
    files, same_commit = t5(count=7) | others, {"sha": "main"}
    hub = serve(FakeRepo("o/m", without(files, CONFIG), overrides=same_commit))
    crawl(hub, store)
    hub.add(FakeRepo("o/m", files, overrides=same_commit))
    crawl(hub, store)
    assert_holds_the_config(store, hub.repos["o/m"])


@pytest.mark.slow
def test_periodic_publishes_from_a_hub_that_shows_every_case(serve, store):
    hub = serve(
        FakeRepo("o/plain", t5()),
        FakeRepo("o/ranged", in_lfs(t5(vocabulary=words(8000)), JSON)),
        FakeRepo("o/gated-copy", t5(), gated=True),
        FakeRepo("o/gated-own", t5(count=3), gated=True),
        FakeRepo("o/lost", in_lfs(t5(count=5), JSON, is_lost=True)),
        FakeRepo("o/untagged", t5(count=9, model_type="blip-2"), tags=()),
        FakeRepo("o/huge", {f"logs/{n}": b"" for n in range(1500)} | t5(count=11, model_type="x"), tags=()),
        FakeRepo("o/timeless", t5(), created_at="infinity"),
        signs_ranges=True,
        is_token_fine_grained=True,
    )
    hub.fault = lambda kind, request: 429 if "whoami" in request.path else None
    periodic = ("periodic", "--store", store, "--limit", "all")
    for _ in range(2):
        call_cli(*periodic, hub=hub, figures=["coverage_funnel"], HF_TOKEN=hub.token)
        assert {repo_id: status for repo_id, status in statuses(store).items() if status != "ok"} == {
            **{"o/gated-copy": "gated", "o/gated-own": "gated", "o/lost": "lost_file"}
        }
        first_id = 3 + len(words())
        assert sorted(rows(store, "SELECT repo_id, sentinel_count, sentinel_first_id FROM tokenizers")) == [
            ("o/huge", 11, first_id),
            ("o/plain", 100, first_id),
            ("o/ranged", 100, 8003),
            ("o/timeless", 100, first_id),
            ("o/untagged", 9, first_id),
        ]
        assert "| lost_file | 1 of 8" in (store / "reports/latest/report.md").read_text()
    assert changes(store) == {}
    survey = Survey(store)
    assert all(answer(survey, question).sentence for question in questions().values())
