"""Asks the live Hub for one model by name, and never for a listing."""

import httpx2
import pytest
from huggingface_hub import constants, hf_hub_url

from tests.helpers import rows
from tokcensus.crawl.hub_crawl import CrawlOptions, crawl_hub
from tokcensus.hub.client import HubClient
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Scope

MODEL = "google-t5/t5-small"


@pytest.fixture
def reachable_hub():
    """Judged without tokcensus, so that a fault of its own cannot pass for an outage."""
    if constants.is_offline_mode():
        pytest.skip("HF_HUB_OFFLINE is set")
    try:
        reply = httpx2.get(hf_hub_url(MODEL, "config.json"), follow_redirects=True, timeout=20)
    except httpx2.TransportError as error:
        pytest.skip(f"the Hub is out of reach: {error!r}")
    if reply.status_code != 200:
        pytest.skip(f"this endpoint does not serve {MODEL}: HTTP {reply.status_code}")


@pytest.mark.usefixtures("reachable_hub")
def test_t5_small(store):
    client = HubClient()
    crawl_hub(Store(store), client, Scope("repos", client.endpoint, inputs=(MODEL,)), CrawlOptions())
    ((status, reason),) = rows(store, "SELECT status, reason FROM repos")
    assert status == "ok", reason
    facts = "SELECT sentinel_count, sentinel_order, sentinel_0_id, loads_v4, loads_v5 FROM tokenizers"
    assert rows(store, facts) == [(100, "reversed", 32099, True, True)]
