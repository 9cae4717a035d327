"""Lays a stored tokenizer out on disk, fetching whole what the crawl read in part or not at all."""

import re
from pathlib import Path
from typing import NamedTuple

import msgspec

from tokcensus.crawl.reuse import hub_id_of
from tokcensus.files import names
from tokcensus.files.records import Blob, FileRef, Folder, Repo
from tokcensus.hub.client import OversizeError
from tokcensus.hub.download import BlobSink, Downloader
from tokcensus.hub.metadata import RemoteFile
from tokcensus.parse.reader import FolderReader
from tokcensus.parse.saved import Saved
from tokcensus.sql import Row

# Only these fixed names ever become files, and none of them is code.
_LOADED_FILES = names.DEFINING_FILES | {names.MODEL_CONFIG}
# What the Hub allows in a name. No part can be empty, begin with a dot or hold another separator.
_PART = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,95}"
_SAFE_NAME = re.compile(rf"{_PART}(/{_PART})?")
_SAFE_SUBFOLDER = re.compile(rf"({_PART}(/{_PART}){{0,4}})?")
# Version 4 looks for a model type in the path, and finds none in this.
_NEUTRAL = "0"


class Place(NamedTuple):
    """Where a tokenizer lies: in a folder of its own, under the name and subfolder that it is loaded by."""

    folder: str
    name: str
    subfolder: str


class _Head(msgspec.Struct):
    added_tokens: msgspec.Raw


def place_of(folder: str, hub_name: str | None, subfolder: str) -> Place:
    if not (hub_name and _SAFE_NAME.fullmatch(hub_name)):
        return Place(folder, _NEUTRAL, "")
    return Place(folder, hub_name, subfolder if _SAFE_SUBFOLDER.fullmatch(subfolder) else _NEUTRAL)


def loaded_files(row: Row) -> list[FileRef]:
    return [FileRef(**entry) for entry in row["files"] if entry["name"] in _LOADED_FILES]


def needs_download(row: Row) -> bool:
    return not all(ref.is_whole or ref.refusal for ref in loaded_files(row))


async def write_folder(row: Row, folder: Path, blobs: BlobSink, downloader: Downloader | None) -> Saved:
    """Gives what the files say of their added tokens."""
    folder.mkdir(parents=True)
    repo = Repo(row["repo_id"], "verify", row["revision"])
    naming: dict[str, Blob] = {}
    for ref in loaded_files(row):
        if ref.refusal:
            raise OversizeError(f"{ref.name}: {ref.refusal}")
        key = ref.blob
        if key is None or not ref.is_whole:
            assert downloader is not None
            path = f"{row['subfolder']}/{ref.name}".lstrip("/")
            key = await downloader.fetch(repo, path, RemoteFile(hub_id_of(ref)))
        (folder / ref.name).write_bytes(data := blobs.get(key).data)
        if ref.name in names.SETTINGS_FILES:
            naming[ref.name] = Blob(key, data)
        elif ref.name == names.TOKENIZER_JSON:
            naming[ref.name] = Blob(key, _added_tokens_only(data), tail=b"}")
    reader = FolderReader(naming.__getitem__)
    return reader.saved(reader.input(Folder("", tuple(FileRef(name, name) for name in naming))))


def _added_tokens_only(tokenizer_json: bytes) -> bytes:
    """To parse the vocabulary as well would take as long as a load."""
    try:
        return msgspec.json.encode(msgspec.json.decode(tokenizer_json, type=_Head))
    except (ValueError, RecursionError):
        return b"{}"
