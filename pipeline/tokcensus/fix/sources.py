"""Reads all the files of the tokenizers that `fix` was given, from disk or from the Hub."""

import asyncio
import re
from pathlib import Path
from typing import NamedTuple

from tokcensus.crawl.disk import read_file
from tokcensus.crawl.reuse import hub_id_of
from tokcensus.crawl.single import MemoryBlobs, Target, Whereabouts, read_target
from tokcensus.errors import TokcensusError
from tokcensus.files import names
from tokcensus.files.json_text import OverLimitError
from tokcensus.files.records import Folder, Repo
from tokcensus.fix.edits import Files
from tokcensus.hub.client import HubClient, OversizeError
from tokcensus.hub.download import Downloader
from tokcensus.hub.errors import RefusedError, TransientError
from tokcensus.hub.metadata import RemoteFile

# No rule reads these, but a tokenizer or its processor does.
_COMPANIONS = (
    "processor_config.json",
    "video_preprocessor_config.json",
    "normalizer.json",
    "chat_template.json",
)
_MORE_TEMPLATES = "additional_chat_templates/*.jinja"
_LEAVES_THE_FOLDER = re.compile(r"^/|(^|/)\.\.(/|$)|[\\:\0]")


class Subject(NamedTuple):
    where: Whereabouts
    files: Files
    # By their standard names: files that a browser saved under another, and the text encoder's config.
    misnamed: Files
    neighbours: Files


def read_subjects(target: str, out: Path | None) -> tuple[list[Subject], list[str]]:
    """With notes on what was passed over. What an earlier run wrote to `out` is no input."""
    if Path(target).is_file():
        raise TokcensusError(f"{target} is one file, and a repair needs its whole folder")
    read = read_target(target, exact=True, verb="fix")
    subjects = [
        _subject(read, where, folder)
        for where, folder in read.folders
        if folder.reading != "single" and not _is_output(where, target, out)
    ]
    if not subjects:
        raise TokcensusError(f"cannot fix {target}: {'; '.join(read.notes) or 'it holds loose files only'}")
    return subjects, read.notes


def _is_output(where: Whereabouts, target: str, out: Path | None) -> bool:
    if out is None or where.on_disk is None or Path(target).resolve().is_relative_to(out.resolve()):
        return False
    return where.on_disk.resolve().is_relative_to(out.resolve())


def _subject(read: Target, where: Whereabouts, folder: Folder) -> Subject:
    repo, files = where.repo, read.files(folder)
    if refused := next((ref for ref in folder.files if ref.refusal), None):
        raise TokcensusError(f"cannot fix {repo.repo_id}: {refused.name}: {refused.refusal}")
    if _LEAVES_THE_FOLDER.search(folder.subfolder):
        raise TokcensusError(
            f"cannot fix {repo.repo_id}: the folder name {folder.subfolder!r} is no safe path"
        )
    files |= _companions(where.on_disk) if where.on_disk else asyncio.run(_download(repo, folder, read.blobs))
    neighbours = {name: files.pop(name) for name in files.keys() & {names.TEXT_ENCODER_CONFIG}}
    paths = read.inputs[repo.repo_id].files if where.on_disk else {}
    misnamed = {name: files.pop(name) for name in list(files) if name in paths and paths[name].name != name}
    return Subject(where, files, misnamed, neighbours)


def _companions(folder: Path) -> Files:
    paths = [*(folder / name for name in _COMPANIONS), *sorted(folder.glob(_MORE_TEMPLATES))]
    try:
        return {path.relative_to(folder).as_posix(): read_file(path) for path in paths if path.is_file()}
    except OverLimitError as error:
        raise TokcensusError(f"cannot fix {folder}: a file of {error}") from None


async def _download(repo: Repo, folder: Folder, blobs: MemoryBlobs) -> Files:
    """The files that `check` leaves unread, since no rule needs them."""
    files: Files = {}
    refs = {ref.name: ref for ref in folder.files}
    async with HubClient() as client:
        downloader = Downloader(client, blobs)
        for name in (*refs, *_COMPANIONS):
            ref, path = refs.get(name), f"{folder.subfolder}/{name}".lstrip("/")
            try:
                if not (ref and ref.is_whole) and name != names.TEXT_ENCODER_CONFIG:
                    remote = RemoteFile(hub_id_of(ref) if ref else None)
                    files[name] = blobs[await downloader.fetch(repo, path, remote)].data
            except (RefusedError, TransientError, OversizeError) as error:
                if ref or getattr(error, "http_status", None) != 404:
                    raise TokcensusError(f"cannot fix {repo.repo_id}: {path}: {error}") from None
    return files
