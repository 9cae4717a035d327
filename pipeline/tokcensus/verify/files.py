"""Gathers a stored tokenizer's files, fetching whole what the crawl read in part or not at all."""

import msgspec

from tokcensus.files import names
from tokcensus.files.records import Blob, FileRef, Folder, Repo
from tokcensus.hub.client import OversizeError
from tokcensus.hub.download import BlobSink, Downloader
from tokcensus.hub.errors import RefusedError
from tokcensus.hub.metadata import RemoteFile
from tokcensus.parse.folder import ParsedFolder
from tokcensus.parse.reader import FolderReader
from tokcensus.query.sql import Row
from tokcensus.sources.cached_repo import LACKS_CONFIG
from tokcensus.sources.reuse import hub_id_of


class _Head(msgspec.Struct):
    added_tokens: msgspec.Raw


def needs_download(row: Row) -> bool:
    return not all(ref.is_whole or ref.refusal for ref in _loaded_files(row))


async def gather_files(row: Row, blobs: BlobSink, downloader: Downloader | None) -> dict[str, bytes]:
    """`downloader` is None for local input."""
    repo, files = Repo(row["repo_id"], "verify", row["revision"]), {}
    for ref in _loaded_files(row):
        if ref.refusal:
            raise OversizeError(f"{ref.name}: {ref.refusal}")
        key = ref.blob
        if key is None or not ref.is_whole:
            if downloader is None:
                raise RefusedError("failed", f"{LACKS_CONFIG}; --repo compares it with that file")
            path = f"{row['subfolder']}/{ref.name}".lstrip("/")
            key = await downloader.fetch(repo, path, RemoteFile(hub_id_of(ref)))
        files[ref.name] = blobs.get(key).data
    return files


def read_settings(files: dict[str, bytes]) -> ParsedFolder:
    """What the files say of their class and their added tokens."""
    naming = {name: Blob(name, files[name]) for name in names.SETTINGS_FILES if name in files}
    if (name := names.TOKENIZER_JSON) in files:
        naming[name] = Blob(name, _added_tokens_only(files[name]))
    return _parsed(naming)


def holds_own_vocabulary(files: dict[str, bytes], loaded: dict[str, int]) -> bool:
    """Whether a load has every token of the folder's vocabularies, and not only special ones."""
    parsed = _parsed({name: Blob(name, data) for name, data in files.items()})
    held = [*parsed.vocabularies.values(), parsed.tokenizer_json and parsed.tokenizer_json.vocabulary]
    pieces = {piece for vocabulary in held if vocabulary for piece in vocabulary.pieces}
    return not parsed.damage and pieces <= loaded.keys() and any(map(str.isalnum, pieces))


def _parsed(blobs: dict[str, Blob]) -> ParsedFolder:
    reader = FolderReader(blobs.__getitem__)
    return reader.parsed(reader.input(Folder("", tuple(FileRef(name, name) for name in sorted(blobs)))))


def _loaded_files(row: Row) -> list[FileRef]:
    refs = (FileRef(**entry) for entry in row["files"])
    return [ref for ref in refs if names.is_loaded(ref.name) and not ref.saved_as]


def _added_tokens_only(tokenizer_json: bytes) -> bytes:
    """To parse the vocabulary as well would take as long as a load."""
    try:
        return msgspec.json.encode(
            {
                "added_tokens": msgspec.json.decode(tokenizer_json, type=_Head).added_tokens,
                "model": {"vocab": {}},
            }
        )
    except (ValueError, RecursionError):
        return b"{}"
