"""Gathers a stored tokenizer's files for `verify`, and fetches those that its crawl did not read whole."""

import contextlib

from tokcensus.comparison.files import NotFetchedError, loaded_files
from tokcensus.comparison.plan import FolderToLoad
from tokcensus.errors import TokcensusError
from tokcensus.files.names import TEXT_ENCODER_CONFIG
from tokcensus.files.records import FileRef, Repo
from tokcensus.hub.client import HubClient, OversizeError
from tokcensus.hub.download import Downloader
from tokcensus.hub.errors import RefusedError, TransientError
from tokcensus.hub.metadata import RemoteFile
from tokcensus.sources.cached_repo import LACKS_CONFIG
from tokcensus.sources.reuse import hub_id_of
from tokcensus.store.blobs import BlobStore
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Manifest


class MissingFiles(contextlib.AsyncExitStack):
    def __init__(self, store: Store, manifest: Manifest) -> None:
        super().__init__()
        self.blobs, self._manifest = BlobStore(store.blobs), manifest
        self._downloader: Downloader | None = None

    async def gather(self, wanted: FolderToLoad) -> dict[str, bytes]:
        folder = wanted.folder
        if self._manifest.format_version < 5 and any(ref.name == TEXT_ENCODER_CONFIG for ref in folder.files):
            raise NotFetchedError("an older crawl did not read its model_index.json; crawl again")
        return {ref.name: self.blobs.get(await self._whole(wanted, ref)).data for ref in loaded_files(folder)}

    async def _whole(self, wanted: FolderToLoad, ref: FileRef) -> str:
        """The key of the whole file."""
        if ref.refusal:
            raise NotFetchedError(f"{ref.name}: {ref.refusal}")
        if ref.blob and ref.is_whole:
            return ref.blob
        if self._manifest.scope.endpoint is None:
            raise NotFetchedError(f"{LACKS_CONFIG}; --repo compares it with that file")
        self._downloader = self._downloader or Downloader(
            await self.enter_async_context(self._client()), self.blobs
        )
        repo, path = Repo(wanted.repo_id, "verify", wanted.revision), f"{wanted.folder.subfolder}/{ref.name}"
        try:
            return await self._downloader.fetch(repo, path.lstrip("/"), RemoteFile(hub_id_of(ref)))
        except (RefusedError, TransientError, OversizeError) as error:
            raise NotFetchedError(str(error)) from None

    def _client(self) -> HubClient:
        client, crawled = HubClient(), self._manifest.scope.endpoint
        if client.endpoint != crawled:
            raise TokcensusError(
                f"this crawl came from {crawled}; set HF_ENDPOINT to that to fetch its full files"
            )
        return client
