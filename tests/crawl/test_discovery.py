import pytest

from tests.helpers import CONFIG, MODEL, crawl, rows, run_cli, without
from tests.hub_server import FakeRepo
from tokcensus.demo.builders import donut, t5
from tokcensus.errors import TokcensusError

BERT = {CONFIG: {"tokenizer_class": "BertTokenizer"}, MODEL: {"model_type": "bert"}}


def found(store):
    return dict(rows(store, "SELECT repo_id, found_by FROM repos"))


def mixed_hub(serve):
    adapter = without(t5("new"), MODEL) | {"adapter_config.json": {}}
    return serve(
        FakeRepo("o/grandchild", adapter, tags=(), base_model="o/child"),
        FakeRepo("o/child", adapter, tags=(), base_model="o/base"),
        FakeRepo("o/base", t5(), downloads=5),
        FakeRepo("o/receipts", donut(), tags=("vision-encoder-decoder", "donut"), downloads=9),
        FakeRepo("o/multi", t5(), tags=("mt5",), downloads=7),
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
    run_cli("crawl", "--store", store, "--family", "all", "--limit", "all", hub=hub)
    assert rows(store, "SELECT count(*) FROM tokenizers WHERE is_counted") == [(len(hub.repos),)]


def test_a_sample_depends_on_the_seed_and_not_on_the_order(serve, tmp_path):
    repos = [FakeRepo(f"o/m{n}", t5(count=2)) for n in range(60)]
    draws = []
    for number, (order, seed) in enumerate([(repos, 1), (repos[::-1], 1), (repos, 2)]):
        manifest = crawl(serve(*order, page_size=25), tmp_path / str(number), sample=10, seed=seed)
        draws.append(set(found(tmp_path / str(number))))
    assert draws[0] == draws[1] != draws[2]
    assert (manifest.kind, manifest.repo_count, manifest.listed_count) == ("sample", 10, 60)
    assert "95% interval 72.2% to 100%" in run_cli("analyze", "--store", tmp_path / "0").stdout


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
    output = run_cli("crawl", "--store", store, "--dry-run", hub=hub).stdout
    assert "3 repos, of which 3 need fetching" in output
    assert "anonymous" in output
    assert ({seen.kind for seen in hub.log}, store.exists()) == ({"listing"}, False)
