"""Asks the live Hub for one model by name, and never for a listing."""

import pytest

from tests.helpers import rows
from tokcensus.crawl.hub_crawl import Tuning, crawl_hub
from tokcensus.errors import TokcensusError
from tokcensus.hub.client import HubClient
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Scope


def test_t5_small(store):
    try:
        client = HubClient()
        crawl_hub(
            Store(store), client, Scope("repos", client.endpoint, inputs=("google-t5/t5-small",)), Tuning()
        )
    except TokcensusError as error:
        pytest.skip(f"the Hub is out of reach: {error}")
    ((status, reason),) = rows(store, "SELECT status, reason FROM repos")
    if "HTTP 403" in reason:
        pytest.skip("this endpoint does not serve the model")
    assert status == "ok"
    facts = "SELECT sentinel_count, sentinel_order, sentinel_0_id, loads_v4, loads_v5 FROM tokenizers"
    assert rows(store, facts) == [(100, "reversed", 32099, True, True)]
