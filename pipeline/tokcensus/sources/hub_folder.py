"""Fetches the files of one folder of a Hub repo."""

import re

import msgspec

from tokcensus.files import names
from tokcensus.files.model_index import class_in_index
from tokcensus.files.records import LISTED_SUFFIX, Blob, FileRef, Repo, digest
from tokcensus.hub.client import HubClient, OversizeError
from tokcensus.hub.download import BlobSink, Downloader
from tokcensus.hub.errors import EmptyRepoError, FileGoneError, RefusedError, TransientError
from tokcensus.hub.metadata import Listed, RemoteFile, read_tree
from tokcensus.tasks import all_of

# The listing does not say what such a model is made of, and so whether it is a Donut or holds a T5.
_COMPOSITE_TYPES = ("vision-encoder-decoder", "encoder-decoder")
_NAMED_CLASS = re.compile(rb'"tokenizer_class"\s*:\s*"\w')


def skipped_files(listed: Listed, subfolder: str, *, skips_config: bool) -> set[str]:
    """The known files that a crawl may leave unfetched, going by the listing."""
    # The listing gives the model type of the root only.
    is_type_known = not subfolder and listed.model_type not in (None, *_COMPOSITE_TYPES)
    configs = (names.MODEL_CONFIG, names.GENERATION_CONFIG) if skips_config and is_type_known else ()
    # Of an adapter's config, only the base is wanted.
    return {*configs, *([names.ADAPTER_CONFIG] if listed.repo.base_model else [])}


class FolderFetcher:
    def __init__(self, client: HubClient, blobs: BlobSink, *, skips_config: bool) -> None:
        self._client, self._blobs, self._skips_config = client, blobs, skips_config
        self.downloader = Downloader(client, blobs)

    async def pipeline_class(self, repo: Repo, subfolder: str, files: dict[str, RemoteFile]) -> str | None:
        if (path := names.model_index_path(subfolder)) is None or path not in files:
            return None
        try:
            index = self._blobs.get(await self.downloader.fetch(repo, path, files[path])).data
        except (OversizeError, FileGoneError):
            index = None
        return class_in_index(index, subfolder.rpartition("/")[2])

    async def fetch(
        self, listed: Listed, subfolder: str, paths: dict[str, str], files: dict[str, RemoteFile]
    ) -> tuple[FileRef, ...]:
        """`paths` has the path of each of the folder's files by its name, and `files` is the whole repo's."""
        refs: dict[str, FileRef | None] = {}

        async def fetch(name: str) -> None:
            refs[name] = await self._fetch_file(listed.repo, name, paths[name], files)

        skipped = paths.keys() & skipped_files(listed, subfolder, skips_config=self._skips_config)
        await all_of(map(fetch, sorted(paths.keys() - skipped)))
        if names.MODEL_CONFIG in skipped and not self._names_class(refs.get(names.TOKENIZER_CONFIG)):
            await all_of(map(fetch, skipped.intersection(names.MODEL_FILES)))
        for name in skipped - refs.keys():
            refs[name] = self._listed_config(listed) if name == names.MODEL_CONFIG else FileRef(name)
        return tuple(filter(None, map(refs.get, sorted(refs))))

    async def _fetch_file(
        self, repo: Repo, name: str, path: str, files: dict[str, RemoteFile]
    ) -> FileRef | None:
        """None if the commit turns out not to have it."""
        try:
            return FileRef(name, await self.downloader.fetch(repo, path, files[path]))
        except OversizeError as error:
            return FileRef(name, refusal=str(error))
        except FileGoneError as error:
            await self._confirm_absence(repo, path, error, is_only_file=len(files) == 1)
            return None
        except TransientError as error:
            raise TransientError(f"{path}: {error}") from None
        except RefusedError as error:
            if error.status not in ("failed", "lost_file"):
                raise
            raise RefusedError(error.status, f"{path}: {error}", error.http_status) from None

    def _names_class(self, tokenizer_config: FileRef | None) -> bool:
        """Otherwise config.json may name the class, and so cannot be skipped."""
        key = tokenizer_config.blob if tokenizer_config else None
        return key is not None and _NAMED_CLASS.search(self._blobs.get(key).data) is not None

    def _listed_config(self, listed: Listed) -> FileRef:
        key = digest(listed.model_type) + LISTED_SUFFIX
        self._blobs.add(Blob(key, msgspec.json.encode({"model_type": listed.model_type})))
        return FileRef(names.MODEL_CONFIG, key)

    async def _confirm_absence(
        self, repo: Repo, path: str, error: FileGoneError, *, is_only_file: bool
    ) -> None:
        """A listing may name a file that the commit lacks. Only the commit's tree can show that."""
        try:
            if path not in await read_tree(self._client, repo):
                return
            doubt = "the repo's tree lists it"
        except EmptyRepoError:
            if is_only_file:
                return
            doubt = "the listing names it among others, and the tree is empty"
        except (RefusedError, TransientError) as tree_error:
            doubt = f"the listing names it, and the tree could not be read: {tree_error}"
        raise RefusedError("failed", f"{path}: {error}, but {doubt}", error.http_status)
