"""An HTTP session that paces, retries, follows redirects by hand and guards the token.

huggingface_hub supplies the settings. Its own HTTP layer has no pacing,
hides the redirect that names a file's hash, and costs four times the CPU a request.
"""

import asyncio
import contextlib
import json
import math
import platform
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import Any, Literal, NamedTuple, Self, TypeVar
from urllib.parse import quote

import aiohttp
from yarl import URL

from tokcensus.files.limits import MAX_FILE_BYTES, size_refusal
from tokcensus.files.records import Spending
from tokcensus.hub import settings
from tokcensus.hub.errors import RefusedError, StopCrawlError, TransientError
from tokcensus.hub.meter import Meter
from tokcensus.hub.pacing import Limiter, read_quota
from tokcensus.hub.refusals import read_refusal
from tokcensus.version import __version__

Bucket = Literal["api", "resolvers"]
Result = TypeVar("Result")

MAX_REDIRECTS = 6
_MAX_429S = 8
_USER_AGENT = f"tokcensus/{__version__}; python/{platform.python_version()}"
_TOKEN_CHECK_TIMEOUT = aiohttp.ClientTimeout(total=4)
_SECONDS_BETWEEN_TOKEN_CHECKS = 60


class Patience(NamedTuple):
    attempts: int
    first_delay: float
    read_seconds: float


FIRST_CONTACT = Patience(4, 0.25, 8)
ORDINARY = Patience(7, 0.1, 20)
LISTING = Patience(8, 0.4, 90)


class OversizeError(Exception):
    """A body past the file limit; the text gives the reason."""


class Page(NamedTuple):
    document: Any
    next_url: URL | None


class HubClient:
    def __init__(self, endpoint: str | None = None, token: str | None = None) -> None:
        """With no endpoint, both it and the token come from huggingface_hub's settings."""
        self._root = settings.parse_endpoint(endpoint or settings.configured_endpoint())
        self.endpoint = str(self._root.with_user(None)).rstrip("/")
        settings.proxy_for(self._root.scheme, self._root.host or "")  # refuses a SOCKS proxy at once
        self._certificates = settings.trusted_certificates()
        self._follows_login = endpoint is None
        self._token = token
        self._token_lock = asyncio.Lock()
        self._token_doubted_at = -math.inf
        self._has_answered = False
        self.limiters: dict[Bucket, Limiter] = {"api": Limiter(), "resolvers": Limiter()}
        self._meters: dict[Bucket, Meter] = {"api": Meter(), "resolvers": Meter()}
        self._cdn_requests = self._rate_limited_requests = 0

    @property
    def is_anonymous(self) -> bool:
        return not self._current_token()

    @property
    def spending(self) -> Spending:
        api, resolvers = self._meters["api"], self._meters["resolvers"]
        return Spending(
            api_requests=api.requests,
            resolver_requests=resolvers.requests,
            cdn_requests=self._cdn_requests,
            rate_limited_requests=self._rate_limited_requests,
            api_units=api.units,
            resolver_units=resolvers.units,
        )

    async def __aenter__(self) -> Self:
        self._session = aiohttp.ClientSession(
            headers={"User-Agent": _USER_AGENT},
            # The callers bound the concurrency.
            connector=aiohttp.TCPConnector(limit=0, ssl=self._certificates),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    def url(self, path: str) -> URL:
        """`path` is already quoted."""
        return URL(f"{str(self._root).rstrip('/')}/{path}", encoded=True)

    def is_hub(self, url: URL) -> bool:
        return (url.scheme, url.host, url.port) == (self._root.scheme, self._root.host, self._root.port)

    @property
    def seconds_blocked(self) -> float:
        """Until the quota that is spent comes back."""
        return max(limiter.seconds_blocked for limiter in self.limiters.values())

    async def check_token(self) -> None:
        """The Hub ignores a bad token on public reads, which would silently mean anonymous quota.

        The route has a tight limit of its own and mirrors lack it, so it is asked once and only a 401 counts.
        """
        if not (token := self._current_token()):
            return
        self._meters["api"].requests += 1
        with contextlib.suppress(aiohttp.ClientError, TimeoutError):
            async with await self._get(
                self.url("api/whoami-v2"), {}, token, _TOKEN_CHECK_TIMEOUT
            ) as response:
                self._rate_limited_requests += response.status == 429
                if response.status == 401 and token == self._current_token():
                    raise StopCrawlError("the Hub rejected the token; renew HF_TOKEN or run `hf auth login`")

    def _current_token(self) -> str | None:
        if self._follows_login:  # a token file is empty for an instant while it is rewritten
            self._token = settings.configured_token() or self._token
        return self._token

    async def _doubt_token(self, refused: str) -> None:
        """After a 401: returns only if the repo is to blame, and not the token."""
        async with self._token_lock:
            is_due = time.monotonic() - self._token_doubted_at > _SECONDS_BETWEEN_TOKEN_CHECKS
            if is_due and refused == self._current_token():
                await self.check_token()
                self._token_doubted_at = time.monotonic()
        if refused != self._current_token():
            raise TransientError("the token was replaced during the request")

    async def retrying(
        self, attempt: Callable[[], Awaitable[Result]], patience: Patience = ORDINARY
    ) -> Result:
        tries = 0
        while True:
            try:
                return await attempt()
            except TransientError as error:
                tries += 1
                if not self._has_answered and (
                    tries >= FIRST_CONTACT.attempts or isinstance(error.__cause__, TimeoutError)
                ):
                    raise self.unreachable(str(error)) from None
                if tries >= patience.attempts:
                    raise TransientError(f"{error}, after {tries} tries") from None
            await asyncio.sleep(_jittered(patience.first_delay, tries))

    def unreachable(self, cause: str) -> StopCrawlError:
        return StopCrawlError(f"cannot reach {self.endpoint}: {cause}. {settings.TRY_THE_DEMO}")

    async def get_json(self, url: URL, patience: Patience = ORDINARY) -> Page:
        return await self.retrying(lambda: self.get_json_once(url, patience), patience)

    async def get_json_once(self, url: URL, patience: Patience) -> Page:
        for _ in range(MAX_REDIRECTS):
            async with self.hop(url, "api", patience=patience) as response:
                if target := redirect_target(response):
                    url = target
                    continue
                try:
                    document = json.loads(await read_body(response))
                except (ValueError, RecursionError, OversizeError):
                    raise TransientError("the reply was not JSON") from None
                link = response.links.get("next")
                return Page(document, URL(link["url"]) if link else None)
        raise RefusedError("failed", "too many redirects")

    @contextlib.asynccontextmanager
    async def hop(
        self,
        url: URL,
        bucket: Bucket,
        headers: Mapping[str, str] | None = None,
        patience: Patience = ORDINARY,
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """One request, repeated only after a 429. Yields a success, a redirect or a 416."""
        try:
            for refusals in range(1, _MAX_429S + 1):
                response, token = await self._send(url, bucket, headers or {}, patience)
                async with response:
                    if response.status == 429:
                        self._rate_limited_requests += 1
                        await self._pause_everyone(response, refusals)
                        continue
                    if response.status >= 400 and response.status != 416:
                        error = await read_refusal(response, is_hub=self.is_hub(url), token=token)
                        if response.status == 401 and token:
                            await self._doubt_token(token)
                        raise error
                    yield response
                    return
        except TimeoutError as error:
            raise TransientError("the request timed out") from error
        except aiohttp.ClientError as error:
            # Some of these print the URL, whose query may be a signature.
            detail = f": {error.os_error}" if isinstance(error, aiohttp.ClientConnectorError) else ""
            raise TransientError(f"the connection failed ({type(error).__name__}{detail})") from None
        raise RefusedError("failed", f"HTTP 429, after {_MAX_429S} tries", 429)

    async def _send(
        self, url: URL, bucket: Bucket, headers: Mapping[str, str], patience: Patience
    ) -> tuple[aiohttp.ClientResponse, str | None]:
        """The reply, and the token that went with the request."""
        read_seconds = (patience if self._has_answered else FIRST_CONTACT).read_seconds
        timeout = aiohttp.ClientTimeout(total=900, connect=read_seconds, sock_read=read_seconds)
        if not self.is_hub(url):
            self._cdn_requests += 1
            return await self._get(url, headers, None, timeout), None
        window = await self.limiters[bucket].acquire()
        response = None
        try:
            token = self._current_token()  # after the wait for quota, which a token may not outlive
            self._meters[bucket].requests += 1
            response = await self._get(url, headers, token, timeout)
            if quota := read_quota(response.headers):
                self._meters[bucket].note(quota)
            return response, token
        finally:
            is_error = response is None or response.status == 429 or response.status >= 500
            self.limiters[bucket].release(window, response.headers if response else None, is_error=is_error)

    async def _get(
        self, url: URL, headers: Mapping[str, str], token: str | None, timeout: aiohttp.ClientTimeout
    ) -> aiohttp.ClientResponse:
        response = await self._session.get(
            url,
            headers={**headers, "Authorization": f"Bearer {token}"} if token else headers,
            allow_redirects=False,
            timeout=timeout,
            proxy=settings.proxy_for(url.scheme, url.host or ""),
        )
        self._has_answered = True
        return response

    async def _pause_everyone(self, response: aiohttp.ClientResponse, refusals: int) -> None:
        quota = read_quota(response.headers)
        if quota is not None and quota.remaining == 0:
            seconds = quota.reset_seconds + 0.25
        else:
            seconds = _jittered(0.5, refusals)
            with contextlib.suppress(ValueError, TypeError, KeyError):
                asked = (
                    response.headers.get("retry-after")
                    or json.loads(await response.content.read(4096))["retryAfter"]
                )
                seconds = max(seconds, float(asked))
        for limiter in self.limiters.values():
            limiter.pause(seconds)
        await asyncio.sleep(min(seconds, 1))  # covers a CDN, which has no limiter


def quoted_path(path: str) -> str:
    return quote(path, safe="/", errors="surrogatepass")


def redirect_target(response: aiohttp.ClientResponse) -> URL | None:
    if not 300 <= response.status < 400:
        return None
    if "location" not in response.headers:
        raise TransientError(f"HTTP {response.status} without a Location")
    location = response.headers["location"]
    # Signed links must go out byte for byte, so only a link that is not yet quoted is touched.
    return response.url.join(URL(location, encoded=location.isascii() and " " not in location))


async def read_body(response: aiohttp.ClientResponse, limit: int = MAX_FILE_BYTES) -> bytes:
    if refusal := size_refusal(response.content_length or 0, limit):
        raise OversizeError(refusal)
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > limit:
            raise OversizeError(size_refusal(len(body), limit))
    return bytes(body)


def _jittered(first_delay: float, tries: int) -> float:
    return min(first_delay * 2.0 ** (tries - 1), 30) * random.uniform(0.5, 1.5)
