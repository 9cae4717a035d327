"""The real loads of a crawl. These need a package index."""

import time

import pytest

import tokcensus
from tests.comparison.change_cases import METASPACE_ALONE, T5
from tests.helpers import CONFIG, LOADS, MODEL, PAIR, call_cli, call_json, edited, rows
from tests.hub_server import FakeRepo
from tokcensus.demo.builders import t5
from tokcensus.query.catalog import Rule, rules
from tokcensus.store.layout import Store
from tokcensus.store.prune import prune

CHANGES = "SELECT repo_id, ids_change FROM tokenizers"


def headline(store):
    return call_cli("analyze", "--store", store, figures=["upgrade_effects"]).stdout


def test_a_crawl_loads_each_distinct_tokenizer_once_and_the_report_says_so(serve, store, tmp_path):
    hub = serve(
        FakeRepo("o/same", T5, downloads=50),
        FakeRepo("o/copy", edited(T5, MODEL, dropout_rate=0.2), downloads=10),
        FakeRepo("o/refused", edited(T5, MODEL, d_ff=2048.0), downloads=10),
        FakeRepo("o/spaces", METASPACE_ALONE, downloads=20),
        FakeRepo("o/remote", edited(T5, CONFIG, auto_map={"AutoTokenizer": ["a.Own", None]}), downloads=10),
    )

    output = call_cli("crawl", "--store", store, LOADS, hub=hub).stdout

    # Version 5 refuses one config.json, so that repo gets a load of its own there.
    assert "Ran 7 loads under transformers 4.57.6 and 5." in output
    changes = {
        "o/same": "none",
        "o/copy": "none",
        "o/refused": None,
        "o/spaces": "edge cases",
        "o/remote": None,
    }
    assert dict(rows(store, CHANGES)) == changes
    assert rows(store, "SELECT repo_id, code FROM findings WHERE severity != 'info' ORDER BY 1") == [
        ("o/refused", "BAD_CONFIG_VALUE"),
        ("o/spaces", "STEPS_REBUILT"),
    ]
    shown = headline(store)
    assert (
        "20.0% of repos break. Ids silently change on ordinary text in 0%, and on edge cases alone in 20.0%"
        in shown
    )
    assert "Observed by real loads: 4 of 5 repos, with 90.0% of the downloads." in shown

    assert "Ran 0 loads" in call_cli("crawl", "--store", store, LOADS, hub=hub).stdout
    hub.repos["o/spaces"].commit(METASPACE_ALONE | {"README.md": b"new"})
    call_cli("crawl", "--store", store, "--no-verify", hub=hub)
    assert (dict(rows(store, CHANGES)), rows(store, "changes")) == (changes, [])

    call_cli("export", tmp_path / "export", "--store", store)
    for view in ("tokenizers", "verified", "findings", "outcomes", "upgrade_effects"):
        assert rows(tmp_path / "export", view) == rows(store, view)

    del hub.repos["o/spaces"], changes["o/spaces"]
    call_cli("crawl", "--store", store, "--no-verify", hub=hub)
    before = rows(store, "SELECT count(*) FROM stored_observations")[0][0]
    prune(Store(store), 1)
    assert dict(rows(store, CHANGES)) == changes
    assert rows(store, "SELECT count(*) FROM stored_observations") == [(before - 2,)]


def test_the_budget_goes_to_the_most_downloaded_and_the_next_run_goes_on(serve, store, monkeypatch):
    hub = serve(*(FakeRepo(f"o/{count}", t5(count=count), downloads=count) for count in (1, 3, 2)))
    options = ("crawl", "--store", store, "--verify", *PAIR)
    assert "wait for the next run: 3." in call_cli(*options, "--verify-budget", "0", hub=hub).stdout
    assert "Unknown, with no real load to show it" in headline(store)
    assert rows(store, "SELECT DISTINCT ids_change_reason FROM tokenizers") == [("it was not loaded",)]

    # The clock is read once for the deadline, once for the batch, and then before each tokenizer.
    readings = iter([0, 0, 0])
    with monkeypatch.context() as patch:
        patch.setattr("tokcensus.crawl.loading.monotonic", lambda: next(readings, time.time()))
        call_cli(*options, hub=hub)
    assert dict(rows(store, CHANGES)) == {"o/3": "none", "o/2": None, "o/1": None}

    assert "Ran 4 loads" in call_cli(*options, hub=hub).stdout
    assert set(dict(rows(store, CHANGES)).values()) == {"none"}


@pytest.mark.slow
def test_a_crawl_loads_while_it_waits_for_quota(serve, store):
    repos = [FakeRepo(f"o/{number}", edited(T5, MODEL, dropout_rate=number / 100)) for number in range(12)]
    hub = serve(*repos, quotas={"api": 100, "resolvers": 24}, window=12)
    loaded_by_then = []

    def note(kind, request):
        loaded_by_then.append(any(store.glob("observations/comparisons/*.parquet")))

    hub.fault = note
    call_cli("crawl", "--store", store, "--verify", *PAIR, "--workers", "2", hub=hub)

    assert loaded_by_then[-1]
    assert set(dict(rows(store, CHANGES)).values()) == {"none"}


def test_with_no_build_the_survey_still_runs_and_says_so(serve, store, tmp_path):
    hub = serve(FakeRepo("o/m", METASPACE_ALONE))
    nowhere = {
        "TOKCENSUS_CACHE": str(tmp_path / "empty"),
        "UV_OFFLINE": "1",
        "UV_CACHE_DIR": str(tmp_path / "uv"),
    }

    result = call_cli("crawl", "--store", store, LOADS, hub=hub, **nowhere)

    assert "no tokenizer was loaded" in result.stderr
    assert ("STEPS_REBUILT",) in rows(store, "SELECT code FROM unchecked")
    assert rows(store, "SELECT answer FROM upgrade_effects") == [("unknown",)]
    call_cli("crawl", "--store", store, "--verify", *PAIR, hub=hub, code=1, **nowhere)
    assert len(call_json("snapshots", "--store", store)) == 2


def test_a_real_load_overrules_a_predicted_failure_in_the_findings(serve, store, monkeypatch):
    """The rule stands in for a prediction that is wrong."""
    columns = "input_id, release, true AS fires, release = '5.27' AS breaks, "
    columns += "'m' AS message, in_config('k', 1, 2) AS evidence"
    wrong = Rule("WRONG", "", "error", "", "", f"SELECT {columns} FROM loads")
    monkeypatch.setattr("tokcensus.derive.judge.rules", lambda: rules() | {"WRONG": wrong})
    hub = serve(FakeRepo("o/m", T5))
    state = "SELECT loads_v5, 'WRONG' IN finding_codes FROM tokenizers"

    call_cli("crawl", "--store", store, "--verify", "4.57.6", "5.0.0", hub=hub)
    assert rows(store, state) == [(False, True)]  # a load under 5.0 says nothing of 5.27

    call_cli("crawl", "--store", store, "--verify", *PAIR, hub=hub)
    assert rows(store, state) == [(True, False)]
    with tokcensus.open(store) as census:
        assert census.sql("SELECT compared_before, compared_after FROM tokenizers").rows() == [PAIR]
