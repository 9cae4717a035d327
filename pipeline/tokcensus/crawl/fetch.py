"""Turns one listed Hub repo into a row, whatever goes wrong with it."""

import contextlib
from collections.abc import Callable

from tokcensus.crawl.folder_fetch import FolderFetcher
from tokcensus.crawl.reuse import is_reusable, with_known_hashes
from tokcensus.files import names
from tokcensus.files.limits import MAX_FOLDERS_PER_REPO
from tokcensus.files.records import Folder, Repo
from tokcensus.hub.client import HubClient
from tokcensus.hub.download import BlobSink
from tokcensus.hub.errors import (
    EmptyRepoError,
    FileGoneError,
    RefusedError,
    RevisionGoneError,
    TransientError,
)
from tokcensus.hub.metadata import Listed, RemoteFile, describe_repo, read_tree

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
        skips_config: bool = False,
    ) -> None:
        self._client, self._recall = client, recall
        self._tree_refusals = 0 if use_trees else _TREE_REFUSALS_TO_GIVE_UP
        self._skips_config = skips_config
        self._folders = FolderFetcher(client, blobs, skips_config=skips_config)

    async def fetch(self, listed: Listed) -> Repo:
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

    def was_served(self, repo: Repo) -> bool:
        """Whether the Hub answered for its files, which hashes that are already held can spare. Ask once."""
        served = self._folders.downloader.served
        has_answered = repo.repo_id in served
        served.discard(repo.repo_id)
        return has_answered and repo.status == "ok"

    async def _fetch_commit(self, listed: Listed) -> Repo:
        repo = listed.repo
        if listed.is_disabled:
            return repo.ended("disabled", "the Hub has disabled the repo")
        if listed.is_gated:
            await self._check_access(listed)
        earlier = self._recall(repo)
        if earlier and is_reusable(earlier, listed, skips_config=self._skips_config):
            return repo.with_folders(earlier.folders)

        files = await self._files(listed, earlier)
        found = names.tokenizer_folders(files)
        if len(found) > MAX_FOLDERS_PER_REPO:
            return repo.ended(
                "too_large", f"{len(found):,} tokenizers is over the limit of {MAX_FOLDERS_PER_REPO:,}"
            )
        copies = names.checkpoint_copies(found)
        folders = [
            Folder(subfolder, await self._folders.fetch(listed, paths, files), is_copy=subfolder in copies)
            for subfolder, paths in found.items()
        ]
        # A listing may name files that the commit turns out not to have.
        return repo.with_folders(
            [f for f in folders if any(ref.name in names.TOKENIZER_FILES for ref in f.files)]
        )

    async def _check_access(self, listed: Listed) -> None:
        """A gated repo shows its hashes to anyone, so files that are already held prove nothing."""
        if self._client.is_anonymous:
            raise RefusedError("gated", "access has to be requested, and no token is set")
        files = await self._whole_tree(listed) if listed.files is None else listed.files
        path = next((path for path in files if path.rpartition("/")[2] in names.TOKENIZER_FILES), None)
        if path is None:
            return
        try:
            with contextlib.suppress(FileGoneError):  # the gate comes before the look-up
                await self._folders.downloader.check_access(listed.repo, path)
        except RefusedError as error:
            if error.status == "failed" and error.http_status == 403:
                raise RefusedError("gated", f"access has to be requested; {error}", 403) from None
            raise

    async def _whole_tree(self, listed: Listed) -> dict[str, RemoteFile]:
        try:
            return (listed.cut_files or {}) | await read_tree(self._client, listed.repo)
        except EmptyRepoError:
            if listed.cut_files is None:
                raise
            raise RefusedError("failed", "the listing names many files, but its tree is empty") from None

    async def _files(self, listed: Listed, earlier: Repo | None) -> dict[str, RemoteFile]:
        if listed.files is None:
            return await self._whole_tree(listed)
        if earlier:
            return with_known_hashes(listed.files, earlier)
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
