import re

import pytest

from tokcensus.derive.results import Results
from tokcensus.derive.tables import check_invariants, make_crawl_tables
from tokcensus.errors import TokcensusError
from tokcensus.query.catalog import invariants
from tokcensus.store.layout import Store


def doubled(table):
    return f"INSERT INTO {table} FROM {table} LIMIT 1"


BREACHES = {
    "every_folder_is_placed": "DELETE FROM tokenizer_folders WHERE folder_key = 1",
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
        with pytest.raises(TokcensusError, match=re.escape("the snapshot S breaks the invariant")):
            check_invariants(tables, "S")
    finally:
        tables.rollback()
