"""Fetches the least of one Hub repo that settles its facts."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

import msgspec
from cachetools import LRUCache

from tokcensus.files import names
from tokcensus.files.limits import MAX_FOLDERS_PER_REPO
from tokcensus.files.records import ENDS_SUFFIX, FileRef, Folder, Repo
from tokcensus.hub.client import HubClient, OversizeError
from tokcensus.hub.download import BlobSink, Downloader
from tokcensus.hub.errors import FileGoneError, RefusedError, RevisionGoneError, TransientError
from tokcensus.hub.metadata import Listed, RemoteFile, describe_repo, object_id, read_tree
from tokcensus.parse.loaded import load
from tokcensus.parse.needs import FIRST_FILES, next_file
from tokcensus.parse.reader import FolderReader

Result = TypeVar("Result")

# The share of each api window that optional tree calls leave to the user.
API_RESERVE = 0.1
_TREE_REFUSALS_TO_GIVE_UP = 3


class RepoFetcher:
    def __init__(
        self,
        client: HubClient,
        blobs: BlobSink,
        recall: Callable[[Repo], Repo | None] = lambda _: None,
        *,
        use_trees: bool = True,
    ) -> None:
        self._client, self._recall = client, recall
        self._tree_refusals = 0 if use_trees else _TREE_REFUSALS_TO_GIVE_UP
        self._downloader = Downloader(client, blobs)
        self._reader = FolderReader(blobs.get)
        self._next_files: LRUCache[str, str | None] = LRUCache(50_000)

    async def fetch(self, listed: Listed) -> Repo:
        """Always a row: whatever goes wrong with this repo becomes its status."""
        try:
            if listed.repo.revision is None and not listed.is_disabled:
                listed = await describe_repo(self._client, listed)
            try:
                return await self._fetch_commit(listed)
            except RevisionGoneError:
                listed = await describe_repo(self._client, listed)
                return await self._fetch_commit(listed)
        except RefusedError as error:
            return listed.repo.ended(error.status, str(error))
        except TransientError as error:
            return listed.repo.ended("failed", str(error))
        except ValueError as error:  # an address or header that no HTTP library will take
            return listed.repo.ended("failed", f"the endpoint's reply made no sense ({type(error).__name__})")

    async def _fetch_commit(self, listed: Listed) -> Repo:
        repo = listed.repo
        if listed.is_disabled:
            return repo.ended("disabled", "the Hub has disabled the repo")
        if listed.is_gated and self._client.is_anonymous:
            return repo.ended("gated", "access has to be requested, and no token is set")
        if earlier := self._recall(repo):
            return repo.with_folders(earlier.folders)

        files = await self._files(listed)
        found = names.tokenizer_folders(files)
        if len(found) > MAX_FOLDERS_PER_REPO:
            return repo.ended(
                "too_large", f"{len(found):,} tokenizers is over the limit of {MAX_FOLDERS_PER_REPO:,}"
            )
        copies = names.checkpoint_copies(found)
        folders = [
            Folder(subfolder, await self._fetch_folder(repo, paths, files), is_copy=subfolder in copies)
            for subfolder, paths in found.items()
        ]
        # A listing may name files that the commit turns out not to have.
        return repo.with_folders(
            [f for f in folders if any(ref.name in names.TOKENIZER_FILES for ref in f.files)]
        )

    async def _files(self, listed: Listed) -> dict[str, RemoteFile]:
        if listed.files is None:
            return await read_tree(self._client, listed.repo)
        # One api unit buys every file's hash, and so saves a resolver unit for each file already held.
        unknown = sum(
            listed.files[path].object_id is None
            for paths in names.tokenizer_folders(listed.files).values()
            for path in paths.values()
        )
        may_ask = self._tree_refusals < _TREE_REFUSALS_TO_GIVE_UP
        if unknown > 2 and may_ask and self._client.limiters["api"].has_spare(API_RESERVE):
            try:
                tree = await read_tree(self._client, listed.repo)
                self._tree_refusals = 0
                return listed.files | tree
            except (RefusedError, TransientError) as error:
                self._tree_refusals += getattr(error, "status", "failed") == "failed"
        return listed.files

    async def _fetch_folder(
        self, repo: Repo, paths: dict[str, str], files: dict[str, RemoteFile]
    ) -> tuple[FileRef, ...]:
        refs = {name: FileRef(name) for name in sorted(paths)}

        async def fetch(name: str, *, ends_only: bool) -> None:
            path, remote = paths[name], files[paths[name]]
            if held := refs[name].blob:  # the ends named the content, so the whole may be held too
                remote = msgspec.structs.replace(remote, object_id=remote.object_id or content_id_of(held))
            try:
                refs[name] = FileRef(
                    name, await self._downloader.fetch(repo, path, remote, ends_only=ends_only)
                )
            except OversizeError as error:
                refs[name] = FileRef(name, refusal=str(error))
            except FileGoneError:
                del refs[name]
            except TransientError as error:
                raise TransientError(f"{path}: {error}") from None
            except RefusedError as error:
                if error.status != "failed":
                    raise
                raise RefusedError("failed", f"{path}: {error}", error.http_status) from None

        await all_of(
            fetch(name, ends_only=name == names.TOKENIZER_JSON) for name in FIRST_FILES if name in paths
        )
        while name := self._next_file(refs):
            await fetch(name, ends_only=False)
        return tuple(refs.values())

    def _next_file(self, refs: dict[str, FileRef]) -> str | None:
        profile = self._reader.profile(Folder("", tuple(refs.values())))
        if profile.id not in self._next_files:
            done = {ref.name for ref in refs.values() if ref.refusal or is_whole(ref)}
            self._next_files[profile.id] = next_file(load(self._reader.saved(profile)), done)
        return self._next_files[profile.id]


def is_whole(ref: FileRef) -> bool:
    return ref.blob is not None and not ref.blob.endswith(ENDS_SUFFIX)


def content_id_of(key: str) -> str | None:
    """The Hub's own id behind a blob key; None where the key is one that we made up."""
    return object_id(key.removesuffix(ENDS_SUFFIX))


async def all_of(jobs: Iterable[Awaitable[Result]]) -> list[Result]:
    """Like gather, but the first error cancels the rest and comes out as itself."""
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        return await asyncio.gather(*tasks)
    except BaseException:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        raise
