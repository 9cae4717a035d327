import pytest
from aiohttp import web

from tests.helpers import (
    BERT,
    CONFIG,
    MODEL,
    call_cli,
    changes,
    crawl,
    crawled,
    rows,
    without,
)
from tests.hub_server import FakeRepo
from tokcensus.demo.builders import donut, t5
from tokcensus.errors import TokcensusError


def found(store):
    return {repo_id: repo.found_by for repo_id, repo in crawled(store).items()}


def mixed_hub(serve):
    adapter = without(t5("new"), MODEL) | {"adapter_config.json": {}}
    return serve(
        FakeRepo("o/grandchild", adapter, tags=(), base_model="o/child"),
        FakeRepo("o/child", adapter, tags=(), base_model="o/base"),
        FakeRepo("o/base", t5(), downloads=5),
        FakeRepo("o/receipts", donut(), tags=("vision-encoder-decoder", "donut"), downloads=9),
        FakeRepo("o/multi", t5(model_type="mt5"), tags=("mt5",), downloads=7),
        FakeRepo("o/bare", without(t5("new"), MODEL), tags=()),
        FakeRepo(
            "o/flux", {f"tokenizer_2/{name}": value for name, value in t5("new").items()}, tags=("diffusers",)
        ),
        FakeRepo("o/bert", BERT, tags=("bert",), downloads=99),
        FakeRepo(
            "o/bert-lora", {CONFIG: BERT[CONFIG], "adapter_config.json": {}}, tags=(), base_model="o/bert"
        ),
        page_size=2,
    )


def test_a_limit_takes_the_most_downloaded_across_tags(serve, store):
    assert crawl(mixed_hub(serve), store, limit=2).kind == "top"
    assert found(store) == {"o/receipts": "tag vision-encoder-decoder", "o/multi": "tag mt5"}


def test_complete_discovery_finds_what_tags_miss(serve, store):
    crawl(mixed_hub(serve), store, families=("t5",), discovery="complete")
    assert found(store) == {
        **{"o/base": "tag t5", "o/multi": "tag mt5", "o/bare": "tokenizer only", "o/flux": "pipeline folder"},
        **dict.fromkeys(["o/child", "o/grandchild"], "base model"),
    }


def test_family_all_surveys_every_model(serve, store):
    hub = mixed_hub(serve)
    call_cli("crawl", "--store", store, "--family", "all", "--limit", "all", hub=hub)
    assert rows(store, "SELECT count(*) FROM tokenizers WHERE is_counted") == [(len(hub.repos),)]


@pytest.mark.slow
def test_a_sample_depends_on_the_seed_and_not_on_the_order(serve, tmp_path):
    repos = [FakeRepo(f"o/m{n}", t5(count=2)) for n in range(60)]
    draws = []
    for number, (order, seed) in enumerate([(repos, 1), (repos[::-1], 1), (repos, 2)]):
        manifest = crawl(serve(*order, page_size=25), tmp_path / str(number), sample=10, seed=seed)
        draws.append(set(found(tmp_path / str(number))))
    assert draws[0] == draws[1] != draws[2]
    assert (manifest.kind, manifest.repo_count, manifest.listed_count) == ("sample", 10, 60)
    headlines = call_cli("analyze", "--store", tmp_path / "0", figures=["sentinel_order"]).stdout
    assert "95% interval 72.2% to 100%" in headlines


def test_no_sample_is_drawn_from_part_of_a_listing(serve, store):
    hub = mixed_hub(serve)
    hub.fault = lambda kind, request: 504 if "cursor" in request.query else None
    with pytest.raises(TokcensusError, match="listing did not finish"):
        crawl(hub, store, families=("all",), sample=1, seed=0)


def test_pages_shrink_when_they_time_out(serve, store):
    hub = serve(FakeRepo("o/m", t5()))
    hub.fault = lambda kind, request: 504 if int(request.query.get("limit", 0)) > 300 else None
    assert crawl(hub, store, families=("all",)).is_complete


def test_a_dry_run_fetches_and_stores_nothing(serve, store):
    hub = mixed_hub(serve)
    output = call_cli("crawl", "--store", store, "--dry-run", hub=hub).stdout
    assert "3 repos, of which 3 need fetching" in output
    assert "anonymous" in output
    assert ({seen.kind for seen in hub.log}, store.exists()) == ({"listing"}, False)


def hub_that_tags_miss(serve):
    logs = {f"logs/{n}.txt": b"" for n in range(1200)}
    return serve(
        FakeRepo("o/tagged", t5()),
        FakeRepo("o/deleted", t5()),
        FakeRepo("google/umt5-base", t5(model_type="umt5"), tags=()),
        FakeRepo("Salesforce/blip2-flan-t5-xl", t5(model_type="blip-2"), tags=("blip-2",)),
        FakeRepo("o/many-files", logs | t5(model_type="llava"), tags=()),
        FakeRepo("o/no-file-list", without(t5(), MODEL), tags=(), overrides={"siblings": []}),
        FakeRepo("o/many-bert-files", logs | BERT, tags=("bert",)),
        FakeRepo("o/bert", BERT, tags=("bert",)),
    )


def test_all_means_all_and_the_wider_scope_is_no_news(serve, store):
    hub = hub_that_tags_miss(serve)
    call_cli("crawl", "--store", store, "--limit", "all", "--discovery", "tags", hub=hub)
    assert set(found(store)) == {"o/tagged", "o/deleted"}
    crawl(hub, store, inputs=("o/bert",))
    del hub.repos["o/deleted"]
    hub.add(FakeRepo("o/fresh", t5(), created_at="2099-01-01T00:00:00.000Z"))
    call_cli("crawl", "--store", store, "--limit", "all", hub=hub)
    missed = {"google/umt5-base", "Salesforce/blip2-flan-t5-xl", "o/many-files", "o/no-file-list"}
    counted = {repo_id for (repo_id,) in rows(store, "SELECT repo_id FROM tokenizers WHERE is_counted")}
    assert counted == {"o/tagged", "o/fresh", *missed}
    assert changes(store) == {
        **dict.fromkeys([*missed, "o/many-bert-files"], "entered"),
        **{"o/fresh": "new", "o/deleted": "removed"},
    }


def test_a_listing_with_no_details_does_not_make_every_model_a_candidate(serve, store):
    hub = serve(FakeRepo("o/m", t5()), FakeRepo("o/bert", BERT, tags=("bert",)))
    page = [{"id": repo_id, "tags": repo.row()["tags"]} for repo_id, repo in hub.repos.items()]
    hub.fault = lambda kind, request: web.json_response(page) if kind == "listing" else None
    manifest = crawl(hub, store, discovery="complete")
    assert found(store) == {"o/m": "tag t5"}
    assert manifest.caveats == ("Rows that named no commit or file, and were judged by tags and name: 2.",)


def test_an_old_adapter_of_a_repo_with_many_files_is_no_news(serve, store):
    hub = serve(FakeRepo("o/m", t5()))
    crawl(hub, store, discovery="complete")
    hub.add(
        FakeRepo("o/huge", {f"logs/{n}": b"" for n in range(1200)} | t5(model_type="llava"), tags=()),
        FakeRepo("o/lora", {"adapter_config.json": {}}, tags=(), base_model="o/huge"),
    )
    crawl(hub, store, discovery="complete")
    assert changes(store) == {"o/huge": "entered", "o/lora": "entered"}


def test_a_complete_crawl_ends_an_unfinished_one_by_tag(serve, store):
    hub = serve(FakeRepo("o/m", t5()))
    hub.fault = lambda kind, request: 402 if kind == "resolve" else None
    with pytest.raises(TokcensusError, match="resumes"):
        crawl(hub, store)
    hub.fault = lambda kind, request: None
    crawl(hub, store, discovery="complete")
    assert list((store / "work").iterdir()) == []


def test_a_repeated_row_counts_once_towards_a_limit(serve, store):
    hub = serve(*(FakeRepo(f"o/m{n}", t5(), downloads=n) for n in range(9)), row_copies=3, page_size=4)
    assert crawl(hub, store, limit=5).kind == "top"
    assert set(found(store)) == {f"o/m{n}" for n in range(4, 9)}


@pytest.mark.parametrize("is_empty", [True, False])
def test_paging_that_brings_nothing_new_ends(serve, store, is_empty):
    hub = serve(FakeRepo("o/m", t5()))

    def endless(kind, request):
        page = [] if is_empty and "cursor" in request.query else [hub.repos["o/m"].row()]
        link = f'<{hub.url}/api/models?cursor={len(hub.log)}>; rel="next"'
        return web.json_response(page, headers={"Link": link}) if kind == "listing" else None

    hub.fault = endless
    manifest = crawl(hub, store, discovery="complete")
    assert "10 pages in a row brought no new repo" in manifest.incomplete_reason
    assert (len(hub.requests("listing")), manifest.is_listing_finished) == (12, False)


def test_a_file_tree_that_repeats_itself_is_a_failure(serve, store):
    hub = serve(FakeRepo("o/m", t5(), overrides={"siblings": []}))
    link = {"Link": f'<{hub.url}/api/models/o/m/tree/main?cursor=1>; rel="next"'}
    hub.fault = lambda kind, request: (
        web.json_response([{"path": "a"}], headers=link) if kind == "tree" else None
    )
    assert not crawl(hub, store).is_complete
    assert len(hub.requests("tree")) == 2


def test_impossible_dates_and_counts_are_unknown(serve, store):
    dates = ["infinity", "-infinity", "epoch", "0000-01-01", "99999-01-01", "soon"]
    odd = [FakeRepo(f"o/odd{n}", t5(), created_at=date, downloads=2**52) for n, date in enumerate(dates)]
    crawl(serve(FakeRepo("o/m", t5(), downloads=3), *odd), store)
    assert rows(store, "SELECT count(created_at), count(downloads), count(*) FROM repos") == [(1, 1, 7)]
    call_cli("analyze", "--store", store, figures=["creation_years", "trend"])
    assert {row[0] for row in rows(store, "creation_years")} == {"2023"}
