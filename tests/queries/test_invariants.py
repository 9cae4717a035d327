import pytest

from tests.helpers import call_cli, crawl, rows
from tests.hub_server import FakeRepo
from tokcensus.demo.builders import t5
from tokcensus.derive.results import Results
from tokcensus.derive.tables import make_crawl_tables
from tokcensus.errors import TokcensusError
from tokcensus.query.catalog import invariants
from tokcensus.store.layout import Store


def doubled(table):
    return f"INSERT INTO {table} FROM {table} LIMIT 1"


BREACHES = {
    "no_folder_is_lost": "DELETE FROM tokenizer_folders WHERE folder_key = 1",
    "every_release_has_an_outcome": "DELETE FROM predictions WHERE release = '4.44' AND input_key = 1",
    "findings_have_evidence": "UPDATE rule_results SET evidence = []",
    "funnel_adds_up": "DELETE FROM crawled WHERE repo_key = 1",
    "ok_means_a_tokenizer": "UPDATE crawled SET status = 'gone'",
    "reasons_are_given": "UPDATE predictions SET reason = NULL",
    "tokens_add_up": "DELETE FROM token_sets WHERE token = '<pad>'",
    "unique_findings": doubled("rule_results"),
    "unique_inputs": doubled("inputs"),
    "unique_repos": "CREATE OR REPLACE VIEW crawl_repos AS SELECT unnest(['a', 'a']) AS repo_id",
    "unique_tokenizers": doubled("tokenizer_folders"),
    "weights_add_up": "UPDATE input_repos SET repos = repos + 1 WHERE repo_group = 1",
}


@pytest.fixture(scope="module")
def tables(demo_store):
    store = Store(demo_store)
    return make_crawl_tables(store, store.manifest(), Results(store, store.derived).tables(store.manifest()))


def test_every_invariant_has_a_breach():
    assert BREACHES.keys() == invariants().keys()


@pytest.mark.parametrize("name", BREACHES)
def test_an_invariant_holds_until_it_is_breached(tables, name):
    _, sql = invariants()[name]
    assert tables.execute(sql).fetchall() == []
    tables.begin()
    try:
        tables.execute(BREACHES[name])
        assert tables.execute(sql).fetchall() != []
    finally:
        tables.rollback()


def test_a_tokenizer_that_breaks_an_invariant_is_set_aside(serve, store, monkeypatch):
    claim = {"no_seven": ("None has 7 sentinels", "SELECT input_key FROM inputs WHERE sentinel_count = 7")}
    monkeypatch.setattr("tokcensus.derive.tables.invariants", lambda: invariants() | claim)
    both = t5() | {f"second/{name}": value for name, value in t5(count=7).items()}
    crawl(serve(FakeRepo("o/odd", t5(count=7)), FakeRepo("o/both", both), FakeRepo("o/sound", t5())), store)

    assert rows(store, "SELECT repo_id, subfolder FROM tokenizers ORDER BY 1") == [
        ("o/both", ""),
        ("o/sound", ""),
    ]
    assert rows(
        store, "SELECT repo_id, status FROM repos WHERE reason LIKE '%None has 7 sentinels%' ORDER BY 1"
    ) == [
        ("o/both", "ok"),
        ("o/odd", "set_aside"),
    ]
    gate = ("verify", "--store", store, "--transformers", "4.57.6", "4.57.6", "--fail-on-change")
    assert call_cli(*gate, code=2).stdout.startswith("Not compared: 2 of 4 tokenizers.")


def test_a_crawl_that_breaks_one_as_a_whole_does_not_open(serve, store, monkeypatch):
    monkeypatch.setattr(
        "tokcensus.derive.tables.invariants", lambda: {"never": ("Nothing", "SELECT 1 AS found")}
    )
    crawl(serve(FakeRepo("o/m", t5())), store)

    with pytest.raises(TokcensusError, match="breaks the invariant never"):
        rows(store, "repos")
