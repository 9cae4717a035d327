"""Downloads one file, unless its hash shows that it is already held."""

import asyncio
import contextlib
import hashlib
import re
from typing import Protocol
from weakref import WeakValueDictionary

import aiohttp
from yarl import URL

from tokcensus.files.json_head import HEAD_BYTES
from tokcensus.files.json_text import OverLimitError
from tokcensus.files.limits import MAX_FILE_BYTES, max_bytes, size_refusal
from tokcensus.files.records import ENDS_SUFFIX, Blob, Repo, digest, git_blob_id
from tokcensus.hub.client import (
    MAX_REDIRECTS,
    HubClient,
    OversizeError,
    quoted_path,
    read_body,
    redirect_target,
)
from tokcensus.hub.ends import cut_ends, read_ends
from tokcensus.hub.errors import LinkRefusedError, RefusedError, TransientError
from tokcensus.hub.metadata import RemoteFile, object_id

_CONTENT_RANGE = re.compile(r"bytes (\d+)-(\d+)/(\d+)")
# An object counts as lost once so many links to it, each newly signed, were refused.
_FRESH_LINKS = 3


class BlobSink(Protocol):
    def __contains__(self, key: str, /) -> bool: ...
    def get(self, key: str, /) -> Blob: ...
    def add(self, blob: Blob, /) -> None: ...


class Downloader:
    def __init__(self, client: HubClient, blobs: BlobSink) -> None:
        self._client = client
        self._blobs = blobs
        # The repos that answered a request for a file. Whoever has done with one takes it out.
        self.served: set[str] = set()
        # Workers that meet the same content at once wait for the first and do not fetch it again.
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def fetch(self, repo: Repo, path: str, remote: RemoteFile, *, ends_only: bool = False) -> str:
        """The key of the stored blob."""
        if refusal := size_refusal(remote.size or 0, max_bytes(path)):
            raise OversizeError(refusal)
        source, refusals = self._source(repo, path), 0

        async def attempt() -> str:
            nonlocal refusals
            try:
                return await self._attempt(repo.repo_id, source, remote.object_id, ends_only)
            except OverLimitError as error:
                raise OversizeError(str(error)) from None
            except LinkRefusedError as error:
                refusals += not error.is_web_page  # that comes from a proxy or a firewall
                if refusals < _FRESH_LINKS:
                    raise
                raise RefusedError("lost_file", f"the Hub's storage does not serve it ({error})") from None

        return await self._client.retrying(attempt)

    async def identify(self, repo: Repo, path: str, remote: RemoteFile) -> str | None:
        """The Hub's id of the file's content, if it names one. Raises what a download would, up to there."""

        async def attempt() -> str | None:
            url = self._source(repo, path)
            for _ in range(MAX_REDIRECTS):
                async with self._client.hop(url, "resolvers", _range(0, 1)) as reply:
                    target = redirect_target(reply)
                    if target or reply.status == 206:
                        await read_body(reply)  # keeps the connection alive
                    if target is None or "x-linked-etag" in reply.headers or not self._client.is_hub(target):
                        return _named_content(reply, is_redirect=target is not None)
                url = target
            raise RefusedError("failed", "too many redirects")

        return remote.object_id or await self._client.retrying(attempt)

    def _source(self, repo: Repo, path: str) -> URL:
        return self._client.url(quoted_path(f"{repo.repo_id}/resolve/{repo.revision}/{path}"))

    async def _attempt(self, repo_id: str, source: URL, content_id: str | None, ends_only: bool) -> str:
        url = source
        async with contextlib.AsyncExitStack() as claim:

            async def held(candidate: str | None) -> str | None:
                if candidate is None:
                    return None
                await claim.enter_async_context(self._locks.setdefault(candidate, asyncio.Lock()))
                return await self._held(candidate, ends_only)

            if key := await held(content_id):
                return key
            for _ in range(MAX_REDIRECTS):
                async with self._client.hop(
                    url, "resolvers", _range(0, HEAD_BYTES) if ends_only else None
                ) as reply:
                    self.served.add(repo_id)
                    target = redirect_target(reply)
                    if target:
                        await read_body(reply)  # keeps the connection alive
                    if content_id is None and self._client.is_hub(url):  # a CDN's ETag is another hash
                        content_id = _named_content(reply, is_redirect=target is not None)
                        if key := await held(content_id):
                            return key
                    if target is None:
                        data, size = await _read_part(reply, 0, max_bytes(source.name))
                        break
                url = target
            else:
                raise RefusedError("failed", "too many redirects")
            return await self._store(source, url, content_id, data, size, ends_only)

    async def _held(self, content_id: str, ends_only: bool) -> str | None:
        if ends_only and content_id + ENDS_SUFFIX in self._blobs:
            return content_id + ENDS_SUFFIX
        if content_id not in self._blobs:
            return None
        return (
            self._add(content_id, *await cut_ends(self._blobs.get(content_id).data))
            if ends_only
            else content_id
        )

    async def _store(
        self, source: URL, link: URL, content_id: str | None, data: bytes, size: int, ends_only: bool
    ) -> str:
        async def read(start: int, stop: int) -> bytes:
            try:
                return await self._read_range(link, start, stop, size)
            except LinkRefusedError:  # signed for the first range alone, or expired
                return await self._read_range(source, start, stop, size)

        tail = None
        if len(data) < size:
            data, tail = await read_ends(data, size, read)
        if tail is not None:  # a part of a file cannot be checked against its hash
            return self._add(content_id or digest([size, data, tail]), data, tail)
        _verify(data, content_id)
        if ends_only and (ends := await cut_ends(data))[1] is not None:
            return self._add(content_id or digest([size, *ends]), *ends)
        return self._add(content_id or git_blob_id(data), data, None)

    async def _read_range(self, url: URL, start: int, stop: int, size: int) -> bytes:
        for _ in range(MAX_REDIRECTS):
            async with self._client.hop(url, "resolvers", _range(start, stop)) as reply:
                if target := redirect_target(reply):
                    url = target
                    continue
                data, total = await _read_part(reply, start, MAX_FILE_BYTES)
                part = data if reply.status == 206 else data[start:stop]
                if total != size or len(part) != stop - start:
                    raise TransientError("the server sent another range than the one asked for")
                return part
        raise RefusedError("failed", "too many redirects")

    def _add(self, content_id: str, data: bytes, tail: bytes | None) -> str:
        key = content_id if tail is None else content_id + ENDS_SUFFIX
        if key not in self._blobs:
            self._blobs.add(Blob(key, data, tail))
        return key


def _named_content(reply: aiohttp.ClientResponse, *, is_redirect: bool) -> str | None:
    return object_id(reply.headers.get("x-linked-etag", None if is_redirect else reply.headers.get("etag")))


def _range(start: int, stop: int) -> dict[str, str]:
    # The Hub drops the Range when it may compress.
    return {"Range": f"bytes={start}-{stop - 1}", "Accept-Encoding": "identity"}


async def _read_part(reply: aiohttp.ClientResponse, start: int, limit: int) -> tuple[bytes, int]:
    """The body and the size of the whole file. A server may ignore the Range and send it all."""
    if reply.status == 416:  # the file is empty
        return b"", 0
    if reply.status != 206:
        data = await read_body(reply, limit)
        return data, len(data)
    match = _CONTENT_RANGE.fullmatch(reply.headers.get("content-range", ""))
    if match is None or int(match[1]) != start:
        raise TransientError("the server sent another range than the one asked for")
    if refusal := size_refusal(int(match[3]), limit):
        raise OversizeError(refusal)
    data = await read_body(reply)
    if len(data) != int(match[2]) - start + 1:
        raise TransientError("the body was cut short")
    return data, int(match[3])


def _verify(data: bytes, content_id: str | None) -> None:
    if content_id is None:
        return
    if len(content_id) == 40:
        matches = content_id == git_blob_id(data)
    else:  # an LFS file, or a git blob in a SHA-256 repo
        matches = content_id == hashlib.sha256(data).hexdigest() or content_id == git_blob_id(data, "sha256")
    if not matches:
        raise TransientError("the content did not match its hash")
