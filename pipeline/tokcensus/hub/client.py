"""An HTTP session that paces, retries, follows redirects by hand and guards the token.

huggingface_hub supplies the endpoint, token and offline switch. Its own HTTP layer has no pacing,
hides the redirect that names a file's hash, and costs four times the CPU a request.
"""

import asyncio
import contextlib
import functools
import json
import platform
import random
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import Any, Literal, NamedTuple, Self, TypeVar
from urllib.parse import quote
from urllib.request import getproxies, proxy_bypass

import aiohttp
from huggingface_hub import constants, get_token
from yarl import URL

from tokcensus.errors import TokcensusError
from tokcensus.files.limits import MAX_FILE_BYTES, size_refusal
from tokcensus.hub.errors import (
    FileGoneError,
    RefusedError,
    RevisionGoneError,
    StopCrawlError,
    TransientError,
)
from tokcensus.hub.pacing import Limiter, read_quota
from tokcensus.version import __version__

Bucket = Literal["api", "resolvers"]
Result = TypeVar("Result")

MAX_REDIRECTS = 6
_MAX_429S = 8
_USER_AGENT = f"tokcensus/{__version__}; python/{platform.python_version()}"
_TRY_THE_DEMO = "`make demo` (or `tokcensus demo`) runs without a network."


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
        if endpoint is None:
            if constants.is_offline_mode():
                raise TokcensusError(f"HF_HUB_OFFLINE is set, so the Hub cannot be asked. {_TRY_THE_DEMO}")
            endpoint = constants.ENDPOINT
            token = None if constants.HF_HUB_DISABLE_IMPLICIT_TOKEN else get_token()
        self._root = _parse_endpoint(endpoint)
        self.endpoint = str(self._root.with_user(None)).rstrip("/")
        self._token = token
        self._has_answered = False
        self.limiters: dict[Bucket, Limiter] = {"api": Limiter(), "resolvers": Limiter()}
        self.requests = 0

    @property
    def is_anonymous(self) -> bool:
        return not self._token

    async def __aenter__(self) -> Self:
        self._session = aiohttp.ClientSession(
            headers={"User-Agent": _USER_AGENT},
            connector=aiohttp.TCPConnector(limit=0),  # the callers bound the concurrency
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

    async def check_token(self) -> None:
        """The Hub ignores a bad token on public reads, which would silently mean anonymous quota."""
        if self._token:
            with contextlib.suppress(RefusedError, TransientError):  # mirrors have no such route
                await self.get_json(self.url("api/whoami-v2"), FIRST_CONTACT)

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
        return StopCrawlError(f"cannot reach {self.endpoint}: {cause}. {_TRY_THE_DEMO}")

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
                async with await self._send(url, bucket, dict(headers or {}), patience) as response:
                    if response.status == 429:
                        await self._pause_everyone(response, refusals)
                        continue
                    if response.status >= 400 and response.status != 416:
                        raise await self._error(url, response)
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
        self, url: URL, bucket: Bucket, headers: dict[str, str], patience: Patience
    ) -> aiohttp.ClientResponse:
        is_hub = self.is_hub(url)
        if is_hub and self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        read_seconds = (patience if self._has_answered else FIRST_CONTACT).read_seconds
        timeout = aiohttp.ClientTimeout(total=900, connect=read_seconds, sock_read=read_seconds)
        window = await self.limiters[bucket].acquire() if is_hub else None
        response = None
        try:
            self.requests += 1
            response = await self._session.get(
                url,
                headers=headers,
                allow_redirects=False,
                timeout=timeout,
                proxy=_proxy(url.scheme, url.host or ""),
            )
            self._has_answered = True
            return response
        finally:
            if window is not None:
                is_error = response is None or response.status == 429 or response.status >= 500
                self.limiters[bucket].release(
                    window, response.headers if response else None, is_error=is_error
                )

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

    async def _error(self, url: URL, response: aiohttp.ClientResponse) -> Exception:
        status, code = response.status, response.headers.get("x-error-code", "")
        said = f"HTTP {status} {code if code.isalnum() else ''}".strip()
        if status == 402:
            return StopCrawlError(f"the Hub's download allowance is spent ({said})")
        # Off the Hub, a refusal is a signed link that has expired; the first hop gives a new one.
        if status >= 500 or status == 408 or not self.is_hub(url):
            return TransientError(said)
        if code == "GatedRepo":
            return RefusedError("gated", "access has to be requested", status)
        if status == 401 and self._token:
            if url.path.endswith("/whoami-v2"):
                return StopCrawlError("the Hub rejected the token; renew HF_TOKEN or run `hf auth login`")
            await self.check_token()
        if status == 451 or (status == 403 and "disabled" in response.headers.get("x-error-message", "")):
            return RefusedError("disabled", f"the Hub has disabled the repo ({said})", status)
        if code == "RevisionNotFound":
            return RevisionGoneError("gone", f"no such revision ({said})", status)
        if code == "EntryNotFound":
            return FileGoneError("failed", f"no such file ({said})", status)
        if status == 401 or code == "RepoNotFound":
            return RefusedError("gone", f"deleted, private or never existed ({said})", status)
        return RefusedError("failed", f"the endpoint refused ({said})", status)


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


async def read_body(response: aiohttp.ClientResponse) -> bytes:
    if refusal := size_refusal(response.content_length or 0):
        raise OversizeError(refusal)
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > MAX_FILE_BYTES:
            raise OversizeError(size_refusal(len(body)))
    return bytes(body)


@functools.cache
def _proxy(scheme: str, host: str) -> str | None:
    """aiohttp's own look-up costs two thread hops a request, skips ALL_PROXY and adds logins from .netrc."""
    proxies = getproxies()
    address = None if proxy_bypass(host) else proxies.get(scheme) or proxies.get("all")
    return address if address is None or "://" in address else f"http://{address}"


def _jittered(first_delay: float, tries: int) -> float:
    return min(first_delay * 2.0 ** (tries - 1), 30) * random.uniform(0.5, 1.5)


def _parse_endpoint(endpoint: str) -> URL:
    with contextlib.suppress(ValueError):
        if (url := URL(endpoint)).scheme in ("http", "https") and url.host:
            return url
    raise TokcensusError("HF_ENDPOINT is not an http:// or https:// address")
