"""Turns one listed Hub repo into a row, whatever goes wrong with it."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import NamedTuple

from tokcensus.files import names
from tokcensus.files.limits import MAX_FOLDERS_PER_REPO
from tokcensus.files.lookalikes import lookalikes
from tokcensus.files.records import Folder, Reading, Repo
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
from tokcensus.sources.hub_folder import FolderFetcher
from tokcensus.sources.reuse import Earlier, is_reusable, with_known_hashes

# The share of each api window that optional tree calls leave to the user.
API_RESERVE = 0.1
_TREE_REFUSALS_TO_GIVE_UP = 3
_SECONDS_BETWEEN_LOOKS_AT_QUOTA = 0.05


class Fetched(NamedTuple):
    repo: Repo
    # The Hub answered a request for one of its files. A repo whose files are all held needs none.
    was_served: bool = False
    # It failed because its retries ran out, as in an outage.
    is_exhausted: bool = False


class RepoFetcher:
    def __init__(
        self,
        client: HubClient,
        blobs: BlobSink,
        recall: Callable[[Repo], Earlier | None] = lambda _: None,
        *,
        use_trees: bool = True,
        skips_config: bool = False,
        reading: Reading = "repaired",
    ) -> None:
        self._client, self._blobs, self._recall = client, blobs, recall
        self._tree_refusals = 0 if use_trees else _TREE_REFUSALS_TO_GIVE_UP
        self._skips_config, self._reading = skips_config, reading
        # For each repo that is being fetched without its tree: the resolver units that it may need.
        self._promised_units: dict[str, int] = {}
        self._choosing = asyncio.Lock()
        self._folders = FolderFetcher(client, blobs, skips_config=skips_config)

    async def fetch(self, listed: Listed, *, only_if_open: bool = False) -> Fetched:
        try:
            if listed.repo.revision is None and not listed.is_disabled:
                listed = await describe_repo(self._client, listed)
            if only_if_open and (listed.repo.is_gated or listed.repo.is_private):
                return Fetched(listed.repo.ended("gated", "it is not open to everyone"))
            try:
                repo = await self._fetch_commit(listed)
            except RevisionGoneError:
                listed = await describe_repo(self._client, listed)
                repo = await self._fetch_commit(listed)
            return Fetched(repo, repo.status == "ok" and repo.repo_id in self._folders.downloader.served)
        except RefusedError as error:
            return Fetched(listed.repo.ended(error.status, str(error)), is_exhausted=error.http_status == 429)
        except TransientError as error:
            return Fetched(listed.repo.ended("failed", str(error)), is_exhausted=True)
        except ValueError as error:  # an address or header that no HTTP library will take
            reason = f"the endpoint's reply made no sense ({type(error).__name__})"
            return Fetched(listed.repo.ended("failed", reason))
        finally:
            self._folders.downloader.served.discard(listed.repo.repo_id)
            self._promised_units.pop(listed.repo.repo_id, None)

    async def _fetch_commit(self, listed: Listed) -> Repo:
        repo = listed.repo
        if listed.is_disabled:
            return repo.ended("disabled", "the Hub has disabled the repo")
        if repo.is_gated:
            await self._check_access(listed)
        earlier = self._recall(repo)
        if earlier and is_reusable(earlier, listed, self._blobs, skips_config=self._skips_config):
            return repo.with_folders(earlier.repo.folders)

        files = await self._files(listed, earlier.repo if earlier else None)
        found = names.judged_folders(files)
        if len(found) > MAX_FOLDERS_PER_REPO:
            return repo.ended(
                "too_large", f"{len(found):,} tokenizers is over the limit of {MAX_FOLDERS_PER_REPO:,}"
            )
        copies = names.checkpoint_copies(found)
        folders = []
        for subfolder, paths in found.items():
            pipeline_class = await self._folders.pipeline_class(repo, subfolder, files)
            seen = lookalikes(paths, names.listed_by_load(subfolder, files, pipeline_class))
            refs = await self._folders.fetch(listed, subfolder, paths, files)
            folders.append(Folder(subfolder, refs, self._reading, subfolder in copies, seen, pipeline_class))
        # A listing may name files that the commit turns out not to have.
        bare = [
            f for f in folders if f.subfolder == "" and any(r.name == names.MODEL_CONFIG for r in f.files)
        ]
        return repo.with_folders([folder for folder in folders if folder.has_tokenizer] or bare)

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
        files = with_known_hashes(listed.files, earlier) if earlier else listed.files
        # One api unit buys every file's hash, and so saves a resolver unit for each file already held.
        unknown = sum(
            files[path].object_id is None
            for paths in names.tokenizer_folders(files).values()
            for name, path in paths.items()
            if not earlier or name in names.DEFINING_FILES
        )
        may_ask = self._tree_refusals < _TREE_REFUSALS_TO_GIVE_UP
        if unknown > 2 and may_ask and await self._can_afford_tree(listed.repo, unknown):
            try:
                tree = await read_tree(self._client, listed.repo)
                self._tree_refusals = 0
                return files | tree
            except (RefusedError, TransientError) as error:
                self._tree_refusals += getattr(error, "status", "failed") == "failed"
        return files

    async def _can_afford_tree(self, repo: Repo, file_count: int) -> bool:
        """Waits until one of the two ways has quota.

        A repo that chose the costlier way and then waited would use up the next window ahead of the trees.
        """
        api, resolvers = self._client.limiters["api"], self._client.limiters["resolvers"]
        async with self._choosing:
            while not api.has_spare(API_RESERVE):
                promised = sum(self._promised_units.values())
                if not api.may_have_reset and resolvers.has_spare(reserved_units=promised):
                    self._promised_units[repo.repo_id] = 2 * file_count  # a new file takes two hops
                    return False
                await asyncio.sleep(_SECONDS_BETWEEN_LOOKS_AT_QUOTA)
        return True
