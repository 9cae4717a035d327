import pytest

import tokcensus
from tests.helpers import (
    CONFIG,
    MODEL,
    call_cli,
    call_json,
    changes,
    crawl,
    edited,
    rows,
    unset,
)
from tests.hub_server import FakeRepo
from tests.hub_server.population import population
from tokcensus.crawl.hub_crawl import CrawlOptions
from tokcensus.demo.builders import donut, t5

NO_CONFIG = CrawlOptions(skips_config=True)
TRUTH = "SELECT repo_id, family, extra_ids, sentinel_count, sentinel_order, tag_pair_count FROM tokenizers"


def config_requests(hub):
    return [seen.path for seen in hub.requests("resolve") if seen.path.endswith(f"/{MODEL}")]


def test_the_census_is_exact_without_the_config_of_any_t5(serve, store):
    repos, truths = population(150, vocabulary_size=60)
    hub = serve(*repos)
    output = call_cli("crawl", "--store", store, "--limit", "all", "--no-config", hub=hub).stdout
    assert "skipped config.json" in output
    assert len(config_requests(hub)) == sum(truth.family == "donut" for truth in truths.values())
    assert {row[0]: row[1:] for row in rows(store, TRUTH)} == truths


@pytest.mark.slow
def test_rules_that_need_the_file_are_not_checked_until_a_full_crawl_fills_it_in(serve, store, tmp_path):
    too_small = edited(t5(), MODEL, vocab_size=10)
    hub = serve(FakeRepo("o/m", too_small), FakeRepo("o/d", donut(["<s_x>"], start="<s_x>"), tags=("donut",)))
    crawl(hub, store, options=NO_CONFIG)
    assert rows(store, "findings") == []
    assert {("ID_BEYOND_VOCAB",), ("UNREADABLE",)} <= set(rows(store, "SELECT code FROM unchecked"))
    assert rows(store, "SELECT loads_v4, loads_v5 FROM tokenizers WHERE repo_id = 'o/m'") == [(True, None)]

    hub.log.clear()
    crawl(hub, store)
    assert {seen.path.rpartition("/")[2] for seen in hub.file_requests} == {MODEL}
    assert (hub.requests("tree"), changes(store)) == ([], {})
    assert rows(store, "SELECT repo_id, code FROM findings") == [("o/m", "ID_BEYOND_VOCAB")]
    crawl(hub, tmp_path / "full")
    assert rows(store, "tokenizers") == rows(tmp_path / "full", "tokenizers")


def test_a_headline_does_not_pass_the_unchecked_off_as_sound(serve, store):
    crawl(serve(FakeRepo("o/m", t5())), store, options=NO_CONFIG)
    headlines = call_cli("analyze", "--store", store, figures=["release_failures", "upgrade_effects"]).stdout
    report = (store / "report/report.md").read_text()
    assert "| unknown under 5.27 | 1 of 1 (100%) |" in report
    assert "0% of repos break" not in headlines + report
    assert "Observed by real loads: 0 of 1 repos" in report


def test_a_skipped_config_is_no_edit_and_one_already_read_is_kept(serve, store):
    hub = serve(*(FakeRepo(f"o/{name}", t5()) for name in ("same", "card", "edited")))
    crawl(hub, store)
    hub.repos["o/card"].commit({"README.md": b"edited"})
    hub.repos["o/edited"].commit(t5(model_max_length=64))
    crawl(hub, store, options=NO_CONFIG)
    assert rows(store, "SELECT repo_id, detail FROM changes") == [("o/edited", "model_max_length: 512 -> 64")]
    assert rows(store, "SELECT repo_id FROM tokenizers WHERE loads_v5") == [("o/same",)]
    assert len({row[0] for row in rows(store, "trend")}) == 1


def test_a_breakage_that_needs_no_config_is_still_a_change(serve, store):
    too_small = edited(t5(), MODEL, vocab_size=10)
    hub = serve(FakeRepo("o/broken", t5()), FakeRepo("o/still-small", too_small))
    crawl(hub, store)
    hub.repos["o/broken"].commit(edited(t5(), CONFIG, tokenizer_class="TokenizersBackend"))
    hub.repos["o/still-small"].commit(edited(too_small, CONFIG, model_max_length=64))
    crawl(hub, store, options=NO_CONFIG)
    details = dict(rows(store, "SELECT repo_id, detail FROM changes"))
    assert "loads_v4: true -> false; finding_codes: none -> CLASS_V5_ONLY" in details["o/broken"]
    assert details["o/still-small"] == "model_max_length: 512 -> 64"


def test_an_unchecked_rule_is_not_counted_as_zero(serve, store):
    crawl(serve(FakeRepo("o/a", t5()), FakeRepo("o/b", t5(count=3))), store, options=NO_CONFIG)
    impact = ("impact", "--store", store, "--finding", "id_beyond_vocab")
    assert "Not checked for 2 more repos" in call_cli(*impact).stdout
    assert call_json(*impact, "--where", "extra_ids = 3")["unchecked_repos"] == 1
    assert ("ID_BEYOND_VOCAB", 2, 2) in [row[:3] for row in rows(store, "unchecked_rules")]


def test_the_config_is_fetched_where_only_it_can_tell(serve, store):
    donut_model = {MODEL: donut()[MODEL]}
    roberta = {CONFIG: {"tokenizer_class": "RobertaTokenizer"}}
    class_in_config = edited(unset(t5("old"), "tokenizer_class"), MODEL, tokenizer_class="ByT5Tokenizer")
    hub = serve(
        FakeRepo("o/roberta-donut", roberta | donut_model),
        FakeRepo("o/t5-donut", edited(t5() | donut_model, MODEL, note="a file of its own")),
        FakeRepo("o/classless", edited(class_in_config, MODEL, note="a file of its own")),
        FakeRepo("o/nested", {f"final/{name}": file for name, file in class_in_config.items()}),
        FakeRepo("o/codet5", roberta | {MODEL: {"model_type": "t5"}}),
        FakeRepo("o/roberta", roberta | {MODEL: {"model_type": "roberta"}}),
    )
    crawl(hub, store, options=NO_CONFIG)
    fetched = {path.split("/")[2] for path in config_requests(hub)}
    assert fetched == {"roberta-donut", "t5-donut", "classless", "nested"}
    assert dict(rows(store, "SELECT repo_id[3:], variant FROM tokenizers")) == {
        **{"roberta-donut": "donut", "t5-donut": "donut", "nested": "byt5"},
        **{"codet5": "codet5", "classless": "byt5", "roberta": "roberta"},
    }


def test_a_full_crawl_that_resumes_one_without_configs_reads_them_all(serve, store):
    hub = serve(*(FakeRepo(f"o/m{n}", t5(count=n + 1)) for n in range(4)))
    hub.fault = lambda kind, request: 402 if "o/m3" in request.path else None
    with pytest.raises(tokcensus.TokcensusError, match="resumes"):
        crawl(hub, store, options=CrawlOptions(workers=1, skips_config=True))
    hub.fault = lambda kind, request: None
    assert not crawl(hub, store).skips_config
    assert rows(store, "SELECT count(model_vocab_size) FROM tokenizers") == [(4,)]
