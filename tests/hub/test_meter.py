import pytest

from tests.helpers import call_cli, crawl, rows
from tests.hub_server.population import population
from tokcensus.crawl.hub_crawl import CrawlOptions
from tokcensus.errors import TokcensusError
from tokcensus.hub.meter import Meter
from tokcensus.hub.pacing import Quota

SPENDING = "SELECT api_requests, resolver_requests, cdn_requests, api_units, resolver_units FROM snapshots"


def metered_hub(serve, **options):
    return serve(*population(30, vocabulary_size=60)[0], quotas={"api": 500, "resolvers": 3000}, **options)


def counted_by(hub):
    requests = (hub.requests("listing", "tree"), hub.requests("resolve", "cache"), hub.requests("cdn"))
    return (*map(len, requests), hub.spent["api", 0], hub.spent["resolvers", 0])


@pytest.mark.parametrize("is_second_hop_free", [False, True])
def test_a_crawl_records_and_prints_what_the_hub_counted(serve, store, is_second_hop_free):
    hub = metered_hub(serve, caches_second_hop=is_second_hop_free)
    output = call_cli("crawl", "--store", store, hub=hub).stdout
    api, resolvers, cdn, _, units = counted = counted_by(hub)
    assert rows(store, SPENDING) == [counted]
    assert (units < resolvers) == is_second_hop_free
    assert f"Requests: {api} api, {resolvers} resolvers, {cdn} CDN; 0 answered with 429." in output
    assert f"{units} resolvers units ({units / 30:.2f} a repo)" in output


def test_a_resumed_crawl_adds_up_its_runs(serve, store):
    hub = metered_hub(serve)
    stop_at = list(hub.repos)[20]
    hub.fault = lambda kind, request: 402 if stop_at in request.path else None
    with pytest.raises(TokcensusError):
        crawl(hub, store, options=CrawlOptions(workers=1))
    hub.fault = lambda kind, request: None
    assert crawl(hub, store).spending.resolver_units == hub.spent["resolvers", 0]


def test_without_quota_headers_the_units_are_unknown(serve, store):
    spending = crawl(serve(*population(3, vocabulary_size=60)[0]), store).spending
    assert (spending.resolver_requests > 0, spending.resolver_units) == (True, None)


def test_each_window_is_counted_apart_even_if_replies_overtake_each_other():
    meter = Meter()
    for left, reset_seconds in [(9, 1), (7, 1), (99, 300), (6, 0), (97, 300), (98, 300)]:
        meter.note(Quota(left, reset_seconds, 100, 300))
    assert meter.units == 4 + 3
