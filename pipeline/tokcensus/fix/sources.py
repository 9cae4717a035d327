"""Reads all the files of the tokenizers that `fix` was given, from disk or from the Hub."""

import asyncio
import os
import posixpath
import re
from pathlib import Path
from typing import NamedTuple

from tokcensus.errors import TokcensusError
from tokcensus.files import names
from tokcensus.files.json_text import OverLimitError
from tokcensus.files.model_index import why_class_is_unavailable
from tokcensus.files.records import Folder, Repo
from tokcensus.fix.edits import INDEX_ABOVE, Files
from tokcensus.hub.client import HubClient, OversizeError
from tokcensus.hub.download import Downloader
from tokcensus.hub.errors import RefusedError, TransientError
from tokcensus.hub.metadata import RemoteFile
from tokcensus.sources.cached_repo import LACKS_CONFIG
from tokcensus.sources.disk import read_file
from tokcensus.sources.reuse import hub_id_of
from tokcensus.sources.target import Location, MemoryBlobs, Target, read_target
from tokcensus.sources.walking import FOREIGN_LINK, is_foreign_link

# No rule reads these, but a tokenizer or its processor does.
_COMPANIONS = (
    "processor_config.json",
    "video_preprocessor_config.json",
    "normalizer.json",
    "chat_template.json",
)
_LEAVES_THE_FOLDER = re.compile(r"^/|(^|/)\.\.(/|$)|[\\:\0]")


class SourceFolder(NamedTuple):
    """A tokenizer's folder as it was saved."""

    where: Location
    files: Files
    # By their standard names: files that a browser saved under another, and the text encoder's config.
    misnamed: Files
    neighbours: Files
    lookalikes: tuple[str, ...] = ()
    # Why it cannot be checked.
    problem: str | None = None

    @property
    def component(self) -> str:
        """Its key in a model_index.json."""
        return (self.where.on_disk or Path(self.where.subfolder)).name

    @property
    def is_index_in_target(self) -> bool:
        """Whether the folder above it, which has any model_index.json, is part of what the user named."""
        return bool(self.where.place.parts)


def read_sources(target: str, out: Path | None, *, in_place: bool) -> tuple[list[SourceFolder], list[str]]:
    """The folders, and notes on what was skipped. What an earlier run wrote to `out` is left out."""
    if Path(target).is_file():
        raise TokcensusError(f"{target} is one file, and a repair needs its whole folder")
    read = read_target(target, exact=True, verb="fix")
    sources = [
        _source(read, where, folder)
        for where, folder in read.folders
        if folder.reading != "single" and not _is_output(where, target, out)
    ]
    if not sources:
        raise TokcensusError(f"cannot fix {target}: {'; '.join(read.notes) or 'it holds loose files only'}")
    if in_place:
        sources = [s._replace(problem=s.problem or _link_problem(s.where, target)) for s in sources]
    sources += (
        SourceFolder(read.whereabouts(repo, ""), {}, {}, {}, problem=repo.reason) for repo in read.unread
    )
    return sources, read.notes


def _link_problem(where: Location, target: str) -> str | None:
    """A stranger's link must not decide which of the user's folders is written to."""
    if where.on_disk is None or where.on_disk.resolve().is_relative_to(Path(target).resolve()):
        return None
    return (
        f"a link leads from here out of {target}. To change that folder, name it: {where.on_disk.resolve()}"
    )


def _is_output(where: Location, target: str, out: Path | None) -> bool:
    if out is None or where.on_disk is None or Path(target).resolve().is_relative_to(out.resolve()):
        return False
    return where.on_disk.resolve().is_relative_to(out.resolve())


def _source(read: Target, where: Location, folder: Folder) -> SourceFolder:
    repo, files = where.repo, read.files(folder)
    if refused := next((ref for ref in folder.files if ref.refusal), None):
        raise TokcensusError(f"cannot fix {repo.repo_id}: {refused.name}: {refused.refusal}")
    if _LEAVES_THE_FOLDER.search(folder.subfolder):
        raise TokcensusError(
            f"cannot fix {repo.repo_id}: the folder name {folder.subfolder!r} is no safe path"
        )
    if where.on_disk:
        files |= _companions(where.on_disk, folder)
    else:
        files |= asyncio.run(_download(repo, folder, read.blobs))
    neighbours = {name: files.pop(name) for name in files.keys() & {names.TEXT_ENCODER_CONFIG}}
    misnamed = {ref.name: files.pop(ref.name) for ref in folder.files if ref.saved_as}
    problem = why_class_is_unavailable(folder.pipeline_class)
    if any(ref.is_unread for ref in folder.files) and where.on_disk:
        problem = f"{LACKS_CONFIG}; fix it by its name, {where.hub_spec}"
    return SourceFolder(where, files, misnamed, neighbours, folder.lookalikes, problem)


def _further_names(folder: Folder) -> list[str]:
    return [*_COMPANIONS, *[INDEX_ABOVE] * bool(folder.pipeline_class)]


def _companions(on_disk: Path, folder: Folder) -> Files:
    paths = {name: Path(os.path.normpath(on_disk / name)) for name in _further_names(folder)}
    for name, path in paths.items():
        if is_foreign_link(path, name, path.parent):
            raise TokcensusError(f"cannot fix {on_disk}: {name} {FOREIGN_LINK}")
    try:
        return {name: read_file(path) for name, path in paths.items() if path.is_file()}
    except OverLimitError as error:
        raise TokcensusError(f"cannot fix {on_disk}: a file of {error}") from None


async def _download(repo: Repo, folder: Folder, blobs: MemoryBlobs) -> Files:
    """Fetches the files that `check` leaves unread, since no rule needs them."""
    files: Files = {}
    refs = {ref.name: ref for ref in folder.files}
    async with HubClient() as client:
        downloader = Downloader(client, blobs)
        for name in (*refs, *_further_names(folder)):
            ref, path = refs.get(name), posixpath.normpath(posixpath.join(folder.subfolder, name))
            try:
                if not (ref and ref.is_whole) and name != names.TEXT_ENCODER_CONFIG:
                    remote = RemoteFile(hub_id_of(ref) if ref else None)
                    files[name] = blobs[await downloader.fetch(repo, path, remote)].data
            except (RefusedError, TransientError, OversizeError) as error:
                if ref or getattr(error, "http_status", None) != 404:
                    raise TokcensusError(f"cannot fix {repo.repo_id}: {path}: {error}") from None
    return files
