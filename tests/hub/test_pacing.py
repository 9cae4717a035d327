import asyncio

from aiohttp import web

from tests.helpers import crawl, statuses
from tests.hub_server.population import population
from tokcensus.hub.pacing import Limiter, read_quota


def headers(left):
    return {"ratelimit": f'"api";r={left};t=100', "ratelimit-policy": '"fixed window";"api";q=200;w=300'}


def small_hub(serve, count, **options):
    return serve(*population(count, vocabulary_size=60)[0], **options)


def test_a_cached_reply_says_nothing_about_the_quota():
    assert read_quota(headers(7)).remaining == 7
    assert read_quota(headers(7) | {"age": "9"}) is None
    assert read_quota(headers(7) | {"x-cache": "Hit from cloudfront"}) is None


def test_a_reply_that_was_overtaken_does_not_raise_the_count():
    async def scenario():
        limiter = Limiter()
        for left in (50, 2, 40):
            limiter.release(0 if left == 40 else await limiter.acquire(), headers(left))
        return limiter

    limiter = asyncio.run(scenario())
    assert limiter.remaining == 2
    assert limiter.seconds_blocked > 0


def test_a_crawl_over_several_windows_meets_no_429(serve, store):
    hub = small_hub(serve, 50, quotas={"api": 30, "resolvers": 70}, window=1)
    assert crawl(hub, store).is_complete
    assert len({window for bucket, window in hub.spent if bucket == "resolvers"}) > 1
    assert [seen for seen in hub.log if seen.status == 429] == []


def test_stale_headers_do_not_stall_a_crawl(serve, store):
    hub = small_hub(serve, 20, quotas={"resolvers": 3000}, caches_second_hop=True)  # they say to wait 290 s
    assert crawl(hub, store).is_complete


def test_tree_calls_leave_some_api_quota(serve, store):
    hub = small_hub(serve, 90, quotas={"api": 60})
    assert crawl(hub, store).is_complete
    assert 45 <= hub.spent["api", 0] <= 54


def test_a_429_pauses_every_worker(serve, store):
    hub = small_hub(serve, 150, latency=0.01)
    refusal = [web.Response(status=429, text="<html>", headers={"Retry-After": "2"})]
    hub.fault = lambda kind, request: refusal.pop() if refusal and len(hub.log) > 60 else None
    crawl(hub, store)
    refused_at = next(seen.time for seen in hub.log if seen.status == 429)
    assert [seen for seen in hub.log if 1 < seen.time - refused_at < 2] == []
    assert set(statuses(store).values()) == {"ok"}
