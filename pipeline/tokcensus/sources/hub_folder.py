"""Fetches the least of one Hub folder that settles its facts."""

from typing import Literal, NamedTuple

import msgspec
from cachetools import LRUCache

from tokcensus.files import names
from tokcensus.files.model_index import class_in_index
from tokcensus.files.records import LISTED_SUFFIX, UNREAD_SUFFIX, Blob, FileRef, Folder, Repo, digest
from tokcensus.hub.client import HubClient, OversizeError
from tokcensus.hub.download import BlobSink, Downloader
from tokcensus.hub.errors import EmptyRepoError, FileGoneError, RefusedError, TransientError
from tokcensus.hub.metadata import Listed, RemoteFile, read_tree
from tokcensus.parse.reader import FolderReader
from tokcensus.profiles.needs import FIRST_FILES, next_file
from tokcensus.profiles.predicted_loads import predict_loads
from tokcensus.sources.reuse import hub_id_of
from tokcensus.tasks import all_of

# Only config.json tells whether a model of this type has Donut's encoder.
_DONUT_TYPE = "vision-encoder-decoder"


class _Step(NamedTuple):
    """The next file to fetch whole; or, once there is none, the unread ones whose hash is wanted."""

    file: str | None
    unread: list[str]


class FolderFetcher:
    def __init__(self, client: HubClient, blobs: BlobSink, *, skips_config: bool, reads_all: bool) -> None:
        self._client, self._blobs, self._skips_config = client, blobs, skips_config
        self._reads_all = reads_all
        first_files = [*FIRST_FILES, *([names.GENERATION_CONFIG] if reads_all else [])]
        self._first_files = [
            name for name in first_files if not (skips_config and name in names.CONFIG_FILES)
        ]
        self.downloader = Downloader(client, blobs)
        self._reader = FolderReader(blobs.get)
        self._steps: LRUCache[tuple[str, bool], _Step] = LRUCache(50_000)

    async def pipeline_class(self, repo: Repo, subfolder: str, files: dict[str, RemoteFile]) -> str | None:
        if (path := names.model_index_path(subfolder)) is None or path not in files:
            return None
        try:
            index = self._blobs.get(await self.downloader.fetch(repo, path, files[path])).data
        except (OversizeError, FileGoneError):
            index = None
        return class_in_index(index, subfolder.rpartition("/")[2])

    async def fetch(
        self, listed: Listed, folder: Folder, paths: dict[str, str], files: dict[str, RemoteFile]
    ) -> Folder:
        """Gives `folder` with its files."""
        refs = {name: FileRef(name) for name in sorted(paths)}
        # The listing describes the config.json at the root only.
        if self._skips_config and listed.model_type and paths.get(names.MODEL_CONFIG) == names.MODEL_CONFIG:
            refs[names.MODEL_CONFIG] = self._listed_config(listed.model_type)

        async def fetch(name: str, extent: Literal["whole", "ends", "hash"]) -> None:
            path, remote = paths[name], files[paths[name]]
            # The ends named the content, so the whole may be held too.
            remote = msgspec.structs.replace(remote, object_id=remote.object_id or hub_id_of(refs[name]))
            try:
                if extent == "hash" and (
                    content_id := await self.downloader.identify(listed.repo, path, remote)
                ):
                    key = content_id + UNREAD_SUFFIX
                else:
                    key = await self.downloader.fetch(listed.repo, path, remote, ends_only=extent == "ends")
                refs[name] = FileRef(name, key)
            except OversizeError as error:
                refs[name] = FileRef(name, refusal=str(error))
            except FileGoneError as error:
                await self._confirm_absence(listed.repo, path, error, is_only_file=len(files) == 1)
                del refs[name]
            except TransientError as error:
                raise TransientError(f"{path}: {error}") from None
            except RefusedError as error:
                if error.status not in ("failed", "lost_file"):
                    raise
                raise RefusedError(error.status, f"{path}: {error}", error.http_status) from None

        first = [name for name in self._first_files if name in paths]
        by_ends = None if self._reads_all else names.TOKENIZER_JSON
        await all_of(fetch(name, "ends" if name == by_ends else "whole") for name in first)
        may_be_donut = listed.model_type == _DONUT_TYPE or listed.repo.found_by == f"tag {_DONUT_TYPE}"

        def so_far() -> Folder:
            return msgspec.structs.replace(folder, files=tuple(refs.values()))

        while (step := self._next_step(so_far(), listed.repo.repo_id, may_be_donut)).file:
            await fetch(step.file, "whole")
        await all_of(fetch(name, "hash") for name in step.unread)
        return so_far()

    def _listed_config(self, model_type: str) -> FileRef:
        key = digest(model_type) + LISTED_SUFFIX
        if key not in self._blobs:
            self._blobs.add(Blob(key, msgspec.json.encode({"model_type": model_type})))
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

    def _next_step(self, folder: Folder, repo_id: str, may_be_donut: bool) -> _Step:
        given = self._reader.input(folder, repo_id)
        key = given.id, may_be_donut
        if key not in self._steps:
            parsed = self._reader.parsed(given)
            done = {ref.name for ref in folder.files if ref.refusal or ref.is_whole}
            wanted = next_file(predict_loads(parsed), done, may_be_donut=may_be_donut)
            self._steps[key] = _Step(wanted, sorted(parsed.unread & parsed.defining_files))
        return self._steps[key]
