"""Downloads one file, unless its hash shows that it is already held."""

import contextlib
import re
from collections.abc import Iterator
from typing import Protocol

import aiohttp
from yarl import URL

from tokcensus.files import names
from tokcensus.files.limits import MAX_FILE_BYTES, max_bytes, size_refusal
from tokcensus.files.records import Blob, Repo, whole_blob
from tokcensus.hub.client import (
    MAX_REDIRECTS,
    HubClient,
    OversizeError,
    quoted_path,
    read_body,
    redirect_target,
)
from tokcensus.hub.errors import LinkRefusedError, RefusedError, TransientError
from tokcensus.hub.joining import HEAD_BYTES, Joiner, PartialFile
from tokcensus.hub.metadata import RemoteFile, object_id
from tokcensus.tasks import Locks

_CONTENT_RANGE = re.compile(r"bytes (\d+)-(\d+)/(\d+)")
# An object counts as lost once so many links to it, each newly signed, were refused.
_FRESH_LINKS = 3


class BlobSink(Protocol):
    def __contains__(self, key: str, /) -> bool: ...
    def get(self, key: str, /) -> Blob: ...
    def add(self, blob: Blob, /) -> None: ...
    def sections(self, hint: str, /) -> Iterator[bytes]: ...


class Downloader:
    def __init__(self, client: HubClient, blobs: BlobSink) -> None:
        self._client = client
        self._blobs = blobs
        # The repos that answered a request for a file. The caller removes each repo that it has finished.
        self.served: set[str] = set()
        # Workers that meet the same content at once wait for the first and do not fetch it again.
        self._locks = Locks()
        self._joiner = Joiner(blobs.sections)

    async def fetch(self, repo: Repo, path: str, remote: RemoteFile) -> str:
        """Stores the whole file, and returns the key of its blob."""
        if refusal := size_refusal(remote.size or 0, max_bytes(path)):
            raise OversizeError(refusal)
        source, refusals = self._source(repo, path), 0

        async def attempt() -> str:
            nonlocal refusals
            try:
                return await self._attempt(repo.repo_id, source, remote.object_id)
            except LinkRefusedError as error:
                refusals += not error.is_web_page  # that comes from a proxy or a firewall
                if refusals < _FRESH_LINKS:
                    raise
                raise RefusedError("lost_file", f"the Hub's storage does not serve it ({error})") from None

        return await self._client.retrying(attempt)

    async def check_access(self, repo: Repo, path: str) -> None:
        """Raises what a download of the file would, as far as the Hub's own replies go."""

        async def attempt() -> None:
            url = self._source(repo, path)
            for _ in range(MAX_REDIRECTS):
                async with self._client.hop(url, "resolvers", _range(0, 1)) as reply:
                    target = redirect_target(reply)
                    if target or reply.status == 206:
                        await read_body(reply)  # keeps the connection alive
                    if target is None or "x-linked-etag" in reply.headers or not self._client.is_hub(target):
                        return
                url = target
            raise RefusedError("failed", "too many redirects")

        await self._client.retrying(attempt)

    def _source(self, repo: Repo, path: str) -> URL:
        return self._client.url(quoted_path(f"{repo.repo_id}/resolve/{repo.revision}/{path}"))

    async def _attempt(self, repo_id: str, source: URL, content_id: str | None) -> str:
        url = source
        headers = _range(0, HEAD_BYTES) if source.name == names.TOKENIZER_JSON else None
        async with contextlib.AsyncExitStack() as claims:

            async def is_held(key: str) -> bool:
                await claims.enter_async_context(self._locks[key])
                return key in self._blobs

            if content_id and await is_held(content_id):
                return content_id
            for _ in range(MAX_REDIRECTS):
                async with self._client.hop(url, "resolvers", headers) as reply:
                    self.served.add(repo_id)
                    target = redirect_target(reply)
                    if target:
                        await read_body(reply)  # keeps the connection alive
                    if content_id is None and self._client.is_hub(url):  # a CDN's ETag is another hash
                        content_id = _named_content(reply, is_redirect=target is not None)
                        if content_id and await is_held(content_id):
                            return content_id
                    if target is None:
                        head, size = await _read_part(reply, 0, max_bytes(source.name))
                        break
                url = target
            else:
                raise RefusedError("failed", "too many redirects")

            async def read(start: int, stop: int) -> bytes:
                try:
                    return await self._read_range(url, start, stop, size)
                except LinkRefusedError:  # signed for the first range alone, or expired
                    return await self._read_range(source, start, stop, size)

            if content_id is None:  # a mirror that names no hash, so nothing could confirm a join
                blob = whole_blob(head + await read(len(head), size) if len(head) < size else head)
            else:
                data = await self._joiner.complete(PartialFile(head, size, content_id, read), claims)
                if data is None:
                    raise TransientError("the content did not match its hash")
                blob = Blob(content_id, data)
            self._blobs.add(blob)
            return blob.key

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
