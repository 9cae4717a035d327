import random
import socket
from types import SimpleNamespace

import pytest

import tokcensus
from tests.helpers import CONFIG, MODEL, call_cli, crawl, rows, run_cli, statuses
from tests.hub_server import FakeRepo
from tests.hub_server.population import population
from tests.hub_server.server import FAULTS
from tokcensus.crawl.hub_crawl import CrawlOptions
from tokcensus.demo.builders import t5
from tokcensus.hub.client import HubClient, Patience
from tokcensus.store.layout import Store

TRUTH = "SELECT repo_id, family, extra_ids, sentinel_count, sentinel_order, tag_pair_count FROM tokenizers"


@pytest.mark.slow
def test_a_census_of_many_pages_is_exact(serve, store, monkeypatch):
    monkeypatch.setattr("tokcensus.derive.results._FEW_INPUTS", 20)  # so that several processes parse them
    monkeypatch.setattr("tokcensus.crawl.journal._BATCH", 300)
    repos, truths = population(600, vocabulary_size=1500)
    manifest = crawl(serve(*repos, page_size=100), store)
    assert (manifest.kind, manifest.is_complete, manifest.repo_count) == ("census", True, 600)
    assert {row[0]: row[1:] for row in rows(store, TRUTH)} == truths
    reversed_count = sum(truth.sentinel_order == "reversed" for truth in truths.values())
    assert rows(store, "sentinel_order")[0][:2] == ("reversed", reversed_count)


def test_every_repo_ends_as_a_row(serve, store):
    odd_row = {"downloads": "many", "config": 7, "siblings": [None, 3, {"rfilename": CONFIG}], "new": {}}
    hub = serve(
        FakeRepo("o/ok", t5()),
        FakeRepo("o--x/odd", t5(), overrides=odd_row),
        FakeRepo("o/no-siblings", t5(), overrides={"siblings": []}),
        FakeRepo("o/no-sha", t5(), overrides={"sha": None}),
        FakeRepo("o/weights", {"config.json": {}}),
        FakeRepo("o/phantom", {}, overrides={"siblings": [{"rfilename": CONFIG}]}),
        FakeRepo("o/gated", t5(), gated=True),
        FakeRepo("o/disabled", t5(), disabled=True),
        FakeRepo("o/vanished", t5(count=5)),
        FakeRepo("o/broken", t5(count=6)),
        FakeRepo("o/private", t5(), overrides={"private": True}),
    )
    faults = {"o/vanished": 401, "o/broken": "reset"}
    hub.fault = lambda kind, request: next(
        (fault for name, fault in faults.items() if name in request.path), None
    )
    manifest = crawl(hub, store)
    assert statuses(store) == {
        **dict.fromkeys(["o/ok", "o--x/odd", "o/no-siblings"], "ok"),
        **{"o/weights": "no_tokenizer", "o/gated": "gated", "o/disabled": "disabled", "o/vanished": "gone"},
        **dict.fromkeys(["o/no-sha", "o/broken"], "failed"),
        "o/phantom": "no_tokenizer",
    }
    assert dict(rows(store, "SELECT repo_id, status FROM repos")) == statuses(store)
    assert rows(store, "SELECT count(*) FROM repos WHERE reason = ''") == [(0,)]
    assert manifest.incomplete_reason == "2 of 10 repos could not be fetched"
    assert crawl(hub, store, options=CrawlOptions(max_failed=2)).is_complete


def test_a_recrawl_fetches_only_what_changed_or_failed(serve, store):
    hub = serve(*(FakeRepo(f"o/m{n}", t5(count=n)) for n in range(1, 5)))
    hub.fault = lambda kind, request: 503 if "o/m1" in request.path else None
    crawl(hub, store)
    hub.fault = lambda kind, request: None
    hub.repos["o/m2"].commit({"README.md": b"edited"})
    hub.repos["o/m3"].downloads = 77
    hub.log.clear()
    crawl(hub, store)
    assert all("o/m1" in seen.path for seen in hub.file_requests)
    assert set(statuses(store).values()) == {"ok"}
    hub.log.clear()
    crawl(hub, store)
    assert {seen.kind for seen in hub.log} == {"listing"}
    assert rows(store, "SELECT max(downloads), count(*) FROM tokenizers") == [(77, 4)]


@pytest.mark.slow
def test_broken_replies_give_the_tables_of_a_clean_run(serve, tmp_path):
    hub = serve(*population(120, vocabulary_size=1500)[0], page_size=25)
    crawl(hub, tmp_path / "clean")
    chance = random.Random(0)
    hub.fault = lambda kind, request: chance.choice(FAULTS) if chance.random() < 0.08 else None
    crawl(hub, tmp_path / "rough")
    for view in ("repos", "tokenizers", "tokens", "findings"):
        assert rows(tmp_path / "rough", view) == rows(tmp_path / "clean", view)


def test_a_hung_request_times_out_and_is_tried_again(serve, store, monkeypatch):
    monkeypatch.setattr(HubClient.hop.__wrapped__, "__defaults__", (None, Patience(3, 0, 0.5)))
    hub, hangs = serve(FakeRepo("o/m", t5())), ["hang"]
    hub.fault = lambda kind, request: hangs.pop() if hangs and kind == "cache" else None
    crawl(hub, store)
    assert (hangs, statuses(store)) == ([], {"o/m": "ok"})


def test_a_commit_that_vanishes_after_the_listing_is_looked_up_again(serve, store):
    hub = serve(FakeRepo("o/m", t5()))
    hub.fault = lambda kind, request: hub.repos["o/m"].commit(t5(count=9)) if kind == "tree" else None
    crawl(hub, store)
    assert rows(store, "SELECT revision, extra_ids FROM tokenizers") == [(hub.repos["o/m"].sha, 9)]


def test_named_repos_need_no_listing_and_an_alias_counts_once(serve, store):
    hub = serve(FakeRepo("o/m", t5()), FakeRepo("o/gated", t5(count=2), gated=True), renamed={"old": "o/m"})
    crawl(hub, store, token=hub.token, inputs=("old", "o/m@main", "o/gated", "o/missing"))
    assert statuses(store) == {"o/m": "ok", "o/gated": "gated", "o/missing": "gone"}
    assert hub.requests("listing", "tree") == []


def test_a_spent_allowance_stops_the_crawl_and_keeps_the_work(serve, store):
    hub = serve(*(FakeRepo(f"o/m{n}", t5() | {MODEL: {"n": n}}) for n in range(10)))
    hub.fault = lambda kind, request: 402 if "o/m7" in request.path else None
    with pytest.raises(tokcensus.TokcensusError, match=r"allowance is spent.*resumes"):
        crawl(hub, store, options=CrawlOptions(workers=1))
    assert Store(store).manifests() == []
    hub.fault = lambda kind, request: None
    hub.log.clear()
    assert crawl(hub, store).repo_count == 10
    assert len(hub.requests("resolve")) == 3


def test_an_outage_stops_the_crawl_without_a_snapshot(serve, store, monkeypatch):
    monkeypatch.setattr("tokcensus.crawl.hub_crawl._OUTAGE_STREAK", 5)
    hub = serve(*(FakeRepo(f"o/m{n}", t5()) for n in range(10)))
    hub.fault = lambda kind, request: None if kind == "listing" else 502
    with pytest.raises(tokcensus.TokcensusError, match="in a row failed"):
        crawl(hub, store)
    assert Store(store).manifests() == []


def test_a_rejected_token_stops_the_crawl(serve, store):
    result = run_cli("crawl", "--store", store, hub=serve(), code=2, HF_TOKEN="hf_wrong")
    assert "rejected the token" in result.stderr
    assert "hf_wrong" not in result.stderr


def test_a_mirror_without_listings_gives_the_reference_repos(serve, store):
    hub = serve(FakeRepo("google-t5/t5-small", t5()), refuses_listing=True, is_plain=True)
    assert "refused the model listing" in call_cli("crawl", "--store", store, hub=hub).stdout
    assert rows(store, "SELECT repo_id, sentinel_count FROM tokenizers") == [("google-t5/t5-small", 100)]
    assert rows(store, "SELECT kind, is_complete FROM snapshots") == [("named", False)]
    call_cli("crawl", "--store", store, "--require-complete", hub=hub, code=1)


def test_with_nothing_to_reach_the_cause_and_the_demo_are_named(serve, store):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        dead = SimpleNamespace(url=f"http://127.0.0.1:{closed.getsockname()[1]}")
        refusing = serve(fault=lambda kind, request: 403)
        for hub, cause in ((dead, "connection failed"), (refusing, "HTTP 403"), (None, "HF_HUB_OFFLINE")):
            error = call_cli("crawl", "--store", store, hub=hub, code=2).stderr
            assert cause in error
            assert "make demo" in error
    assert Store(store).manifests() == []
