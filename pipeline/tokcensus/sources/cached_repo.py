"""Reads one model of huggingface_hub's cache.

A cache holds only what was downloaded, so a file that it lacks may well be in the repo. Such a gap must not
read as a fault of the model.
"""

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from tokcensus.escaping import storable
from tokcensus.files import names
from tokcensus.files.lookalikes import lookalikes
from tokcensus.files.records import Blob, FileRef, Folder, Reading, Repo
from tokcensus.parse.folder import ParsedFolder
from tokcensus.parse.reader import FolderReader
from tokcensus.profiles.predicted_loads import predict_loads
from tokcensus.sources.cache_layout import CachedModel
from tokcensus.sources.disk import read_pipeline_class, read_ref
from tokcensus.sources.walking import FOREIGN_LINK, is_foreign_link

FOUND_IN_CACHE = "cache"
# Version 4 does not download it for a tokenizer that names its class.
LACKS_CONFIG = "the cache lacks its config.json, by which version 5 may pick another class"


class _Snapshot:
    """What is known about each file of a commit."""

    def __init__(self, model: CachedModel) -> None:
        self.root = model.snapshot
        self.closed_folders: list[str] = []
        linked = model.linked_files(self.closed_folders) if model.commit else set()
        self.held = {path for path in linked if (self.root / path).is_file()}
        self.dead_links = {path for path in linked - self.held if names.is_loaded(names.split_path(path)[1])}
        self.listed = model.listed_files()
        self._absent = model.absent_files()

    def may_have(self, path: str) -> bool:
        """Whether the repo may have a file here that the cache lacks."""
        if path in self.held:
            return False
        return path not in self._absent if self.listed is None else path in self.listed

    @property
    def is_without_tokenizer(self) -> bool:
        """Whether the repo itself has none, so that AutoTokenizer fails or makes up a stub."""
        if self.listed is not None:
            return not names.tokenizer_folders(self.listed)
        return {names.TOKENIZER_CONFIG, names.TOKENIZER_JSON} <= self._absent


def read_cached(repo_id: str, model: CachedModel, reading: Reading) -> tuple[Repo, list[Blob]]:
    repo = Repo(repo_id, FOUND_IN_CACHE, model.commit and storable(model.commit))
    blobs: dict[str, Blob] = {}
    try:
        os.listdir(model.folder)  # noqa: PTH208 (a closed folder must not pass for an empty one)
        with contextlib.suppress(FileNotFoundError):
            os.listdir(model.folder / "snapshots")  # noqa: PTH208
        return _read(repo, _Snapshot(model), blobs, reading), list(blobs.values())
    except OSError as error:
        return repo.ended("failed", storable(f"{Path(error.filename or '').name}: {error.strerror}")), []


def cache_note(repo: Repo) -> str | None:
    """What to tell of a cached model that cannot be judged in full."""
    has_neighbours = repo.folders and all(folder.reading != "single" for folder in repo.folders)
    is_whole = has_neighbours and repo.reason != LACKS_CONFIG
    return None if is_whole or repo.found_by != FOUND_IN_CACHE else f"{repo.repo_id}: {repo.reason}"


def _read(repo: Repo, snapshot: _Snapshot, blobs: dict[str, Blob], reading: Reading) -> Repo:
    if snapshot.closed_folders:
        return repo.ended("failed", storable(snapshot.closed_folders[0]))
    if not names.tokenizer_folders(snapshot.held):
        if lost := sorted(path for path in snapshot.dead_links if Path(path).name in names.TOKENIZER_FILES):
            return repo.ended("lost_file", storable(f"the cache has only a dead link for {', '.join(lost)}"))
        if not snapshot.is_without_tokenizer:
            return repo.ended("no_tokenizer", "no tokenizer of it has been downloaded to the cache")

    found = names.judged_folders(snapshot.held)
    for name, path in (item for paths in found.values() for item in paths.items()):
        if is_foreign_link(snapshot.root / path, name, snapshot.root.parents[1]):
            return repo.ended("failed", storable(f"{path} {FOREIGN_LINK}"))
    copies = names.checkpoint_copies(found)
    folders, gaps = [], []
    for subfolder, paths in found.items():
        read: list[Blob] = []
        refs = tuple(read_ref(name, snapshot.root / paths[name], read.append) for name in sorted(paths))
        blobs.update({blob.key: blob for blob in read})
        pipeline_class = read_pipeline_class(snapshot.root / subfolder) if subfolder else None
        listed = names.listed_by_load(subfolder, snapshot.listed or snapshot.held, pipeline_class)
        folder = Folder(
            subfolder, refs, reading, subfolder in copies, lookalikes(paths, listed), pipeline_class
        )
        lacking = _lacking(folder, snapshot, blobs) if folder.has_tokenizer else []
        gaps += lacking
        config = f"{subfolder}/{names.MODEL_CONFIG}".lstrip("/")
        if folder.has_tokenizer and not (lacking or pipeline_class) and snapshot.may_have(config):
            folder = replace(folder, files=(*refs, FileRef(names.MODEL_CONFIG)))  # as if it were unread
        # Nothing is concluded from the absence of a single file's neighbours.
        folders.append(
            replace(folder, subfolder=storable(subfolder), reading="single" if lacking else reading)
        )
    repo = repo.with_folders(folders)
    if gaps:
        return replace(
            repo, reason=storable(f"only partly downloaded; the cache lacks {', '.join(gaps[:10])}")
        )
    if any(ref.is_unread for folder in folders for ref in folder.files):
        return replace(repo, reason=LACKS_CONFIG)
    return repo


def _lacking(folder: Folder, snapshot: _Snapshot, blobs: dict[str, Blob]) -> list[str]:
    """The files that a load would still download, where the outcome hangs on them."""

    def paths(file_names: Iterable[str]) -> list[str]:
        return sorted(f"{folder.subfolder}/{name}".lstrip("/") for name in file_names)

    if lost := sorted(path for path in snapshot.dead_links if names.split_path(path)[0] == folder.subfolder):
        return lost
    present = {ref.name for ref in folder.files}
    wanted = set()
    if names.MODEL_CONFIG not in present or snapshot.listed is not None:
        wanted.add(names.TOKENIZER_CONFIG)
    if names.MODEL_CONFIG not in present:
        settings = tuple(ref for ref in folder.files if ref.name == names.TOKENIZER_CONFIG)
        if not (folder.pipeline_class or _parsed(replace(folder, files=settings), blobs).config_class):
            wanted.add(names.MODEL_CONFIG)
    if names.TOKENIZER_JSON not in present:
        sources = [loader.source for loader in predict_loads(_parsed(folder, blobs)).loaders]
        if not any(source.outcome == "works" for source in sources):
            missed = [source.files for source in sources if source.fault == "missing file"]
            wanted.update(name for files in missed for name in (*files, names.TOKENIZER_JSON))
    return [path for path in paths(wanted) if snapshot.may_have(path)]


def _parsed(folder: Folder, blobs: dict[str, Blob]) -> ParsedFolder:
    reader = FolderReader(blobs.__getitem__)
    return reader.parsed(reader.input(folder))
