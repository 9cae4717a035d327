"""Gathers the files that a load needs, and reads what the comparison must know of them."""

import msgspec

from tokcensus.files import names
from tokcensus.files.records import Blob, BlobLookup, FileRef, Folder
from tokcensus.parse.folder import ParsedFolder
from tokcensus.parse.reader import FolderReader


class NotFetchedError(Exception):
    """A file that the load needs is not at hand."""


class _Head(msgspec.Struct):
    added_tokens: msgspec.Raw


def loaded_files(folder: Folder) -> list[FileRef]:
    return [ref for ref in folder.files if names.is_loaded(ref.name) and not ref.saved_as]


def stored_files(folder: Folder, blobs: BlobLookup) -> dict[str, bytes]:
    files = {}
    for ref in loaded_files(folder):
        if ref.blob is None or not ref.is_whole:
            raise NotFetchedError(f"{ref.name}: {ref.refusal or 'it was not downloaded; --repo fetches it'}")
        files[ref.name] = blobs(ref.blob).data
    return files


def read_settings(files: dict[str, bytes]) -> ParsedFolder:
    """What the files say of their class and their added tokens."""
    naming = {name: Blob(name, files[name]) for name in names.SETTINGS_FILES if name in files}
    if (name := names.TOKENIZER_JSON) in files:
        naming[name] = Blob(name, _added_tokens_only(files[name]))
    return _parsed(naming)


def vocabularies_beside_json(files: dict[str, bytes]) -> dict[str, dict[str, int]]:
    """The ids by each other vocabulary file. A fast class passes over those, and a slow one reads them."""
    beside = files.keys() & set(names.VOCABULARY_FILES) - {names.TOKENIZER_JSON}
    parsed = _parsed({name: Blob(name, files[name]) for name in beside if names.TOKENIZER_JSON in files})
    return {name: held.ids for name, held in sorted(parsed.vocabularies.items())}


def holds_own_vocabulary(files: dict[str, bytes], loaded: dict[str, int]) -> bool:
    """Whether a load has every token of the folder's vocabularies, and not only special ones."""
    parsed = _parsed({name: Blob(name, data) for name, data in files.items()})
    held = [*parsed.vocabularies.values(), parsed.tokenizer_json and parsed.tokenizer_json.vocabulary]
    pieces = {piece for vocabulary in held if vocabulary for piece in vocabulary.pieces}
    return not parsed.damage and pieces <= loaded.keys() and any(map(str.isalnum, pieces))


def _parsed(blobs: dict[str, Blob]) -> ParsedFolder:
    reader = FolderReader(blobs.__getitem__)
    return reader.parsed(reader.input(Folder("", tuple(FileRef(name, name) for name in sorted(blobs)))))


def _added_tokens_only(tokenizer_json: bytes) -> bytes:
    """Cuts tokenizer.json down to its added tokens, since parsing the rest is as slow as a load."""
    try:
        return msgspec.json.encode(
            {
                "added_tokens": msgspec.json.decode(tokenizer_json, type=_Head).added_tokens,
                "model": {"vocab": {}},
            }
        )
    except (ValueError, RecursionError):
        return b"{}"
