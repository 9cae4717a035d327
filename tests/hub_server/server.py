"""Serves the routes on two loopback ports, the Hub's and a CDN's, with quotas, latency and faults."""

import asyncio
import math
import threading
import time
from collections import Counter
from typing import NamedTuple

from aiohttp import web

from tests.hub_server.routes import error, kind_of, reply

FAULTS = (500, 503, "cut", "reset", "garbage")
_BUCKETS = {"resolve": "resolvers", "cache": "resolvers", "cdn": None}


class Seen(NamedTuple):
    kind: str
    path: str
    status: int
    size: int
    authorization: str | None
    user_agent: str | None
    time: float


class FakeHub:
    def __init__(self, repos=(), **options):
        self.repos, self.renamed, self.large_files = {}, {}, {}
        self.log = []
        self.latency = 0.0
        self.page_size = 1000
        self.quotas = {}  # bucket -> requests a window
        self.window = 300
        self.token = "hf_loopback_secret"
        self.approves_gated = False
        self.is_token_fine_grained = False  # gated repos refuse it with no error code
        self.signs_ranges = False  # a CDN link serves only the range that it was asked for with
        self.row_copies = 1
        self.tls = None  # a server's SSL context
        self.refuses_listing = False
        self.is_direct = False  # files come with no redirect
        self.is_plain = False  # a mirror with no ETags, blob ids or trees
        self.ignores_range = False
        self.caches_second_hop = False  # that hop is free, and replays stale quota headers
        self.link_origin = None
        self.cursor_epoch = 0
        self.fault = lambda kind, request: None  # gives a status, one of FAULTS, "hang" or a response
        assert options.keys() <= vars(self).keys()
        vars(self).update(options)
        self.spent = Counter()
        self._added = 0
        self.add(*repos)

    def add(self, *repos):
        for repo in repos:
            self._added += 1
            repo.number = self._added
            self.repos[repo.id] = repo

    def requests(self, *kinds):
        return [seen for seen in self.log if seen.kind in kinds]

    @property
    def file_requests(self):
        return self.requests("resolve", "cache", "cdn")

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        self._runner = web.ServerRunner(
            web.Server(self._handle, access_log=None, handler_cancellation=True), shutdown_timeout=0.05
        )
        await self._runner.setup()
        for _ in range(2):
            await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024, ssl_context=self.tls).start()
        scheme = "https" if self.tls else "http"
        self.url, self.cdn_url = (f"{scheme}://127.0.0.1:{address[1]}" for address in self._runner.addresses)
        self._epoch = time.monotonic()

    async def _handle(self, request):
        kind, arrived = kind_of(request.path), time.monotonic()
        is_over, quota_headers = self._charge(kind)
        if self.latency:
            await asyncio.sleep(self.latency)
        fault = 429 if is_over else self.fault(kind, request)
        if isinstance(fault, web.Response):
            response = fault
        else:
            response = error(fault) if isinstance(fault, int) else reply(self, request, kind)
        for name, value in quota_headers.items():
            response.headers.setdefault(name, value)
        body = b"" if request.method == "HEAD" else response.body or b""
        headers = (request.headers.get("Authorization"), request.headers.get("User-Agent"))
        self.log.append(Seen(kind, request.path_qs, response.status, len(body), *headers, arrived))
        if fault == "hang":
            await asyncio.sleep(60)
        elif fault == "garbage":
            response.body = b"<html>" + b"x" * (len(body) - 6)
        elif fault in ("cut", "reset") and request.transport:
            if fault == "cut":
                head = "".join(f"{name}: {value}\r\n" for name, value in response.headers.items())
                start = f"HTTP/1.1 {response.status} -\r\n{head}Content-Length: {len(body)}\r\n\r\n"
                request.transport.write(start.encode() + body[: len(body) // 2])
            request.transport.close()
        return response

    def _charge(self, kind):
        bucket = _BUCKETS.get(kind, "api")
        if bucket not in self.quotas:
            return False, {}
        limit = self.quotas[bucket]
        policy = {"RateLimit-Policy": f'"fixed window";"{bucket}";q={limit};w={self.window}'}
        if kind == "cache" and self.caches_second_hop:
            return False, policy | {"RateLimit": f'"{bucket}";r=0;t=290', "Age": "86400", "X-Cache": "Hit"}
        number, into = divmod(time.monotonic() - self._epoch, self.window)
        self.spent[bucket, int(number)] += 1
        left = limit - self.spent[bucket, int(number)]
        return left < 0, policy | {
            "RateLimit": f'"{bucket}";r={max(left, 0)};t={math.ceil(self.window - into)}'
        }
