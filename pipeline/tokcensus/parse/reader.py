"""Reads folders through a cache, since most of their files are copies of a few."""

from collections.abc import Callable
from typing import Any, NamedTuple

from cachetools import LRUCache

from tokcensus.files import names
from tokcensus.files.json_text import (
    JsonObject,
    OverLimitError,
    UnreadableError,
    load_object,
    refuse_lfs_pointer,
)
from tokcensus.files.records import Blob, BlobLookup, FileRef, Folder, digest
from tokcensus.files.repair import load_repaired
from tokcensus.parse import settings, tokenizer_json
from tokcensus.parse.model_info import ModelInfo, read_model_info
from tokcensus.parse.saved import Damage, Saved
from tokcensus.parse.vocabulary import Vocabulary, read_sentencepiece

_CACHED_FILE_BYTES = 24 * 2**20
_JSON_READERS: dict[str, Callable[[JsonObject], Any]] = {
    names.TOKENIZER_CONFIG: settings.read_tokenizer_config,
    names.SPECIAL_TOKENS_MAP: settings.read_special_tokens_map,
    names.ADDED_TOKENS: settings.read_added_tokens,
    names.TOKENIZER_JSON: tokenizer_json.read_whole,
    names.VOCAB_JSON: Vocabulary.from_table,
} | dict.fromkeys(names.MODEL_FILES, dict)


class _File(NamedTuple):
    value: Any = None
    damage: Damage | None = None
    repair: str | None = None
    size: int = 0


class Profile(NamedTuple):
    """A folder with its model files boiled down. Folders with the same id have the same facts."""

    id: str
    folder: Folder
    model: ModelInfo


class FolderReader:
    def __init__(self, lookup: BlobLookup) -> None:
        self._lookup = lookup
        self._cache: LRUCache[tuple[FileRef, bool], _File] = LRUCache(
            _CACHED_FILE_BYTES, getsizeof=lambda file: min(file.size + 4096, _CACHED_FILE_BYTES)
        )

    def profile(self, folder: Folder) -> Profile:
        model_files = {
            ref.name: self._read(ref, folder) for ref in folder.files if ref.name in names.MODEL_FILES
        }
        unread = tuple(ref.name for ref in folder.files if ref.name in names.CONFIG_FILES and ref.is_unread)
        model = read_model_info(
            {name: file.value for name, file in model_files.items() if file.value}, unread
        )
        states = {name: (file.value is None, file.damage, file.repair) for name, file in model_files.items()}
        others = [ref for ref in folder.files if ref.name not in model_files]
        return Profile(digest([folder.reading, others, model, states]), folder, model)

    def saved(self, profile: Profile) -> Saved:
        folder = profile.folder
        saved = Saved(frozenset(ref.name for ref in folder.files), folder.reading == "single", profile.model)
        for ref in folder.files:
            file = self._read(ref, folder)
            if file.damage:
                saved.damage.append(file.damage)
            if file.repair:
                saved.repairs.append(file.repair)
            if ref.name in names.MODEL_FILES:
                if file.value is not None:
                    saved.model_files_read |= {ref.name}
            elif ref.blob is not None:
                saved.content_ids[ref.name] = getattr(file.value, "content_id", ref.blob)
                if file.value is not None:
                    _attach(saved, ref.name, file.value)
        return saved

    def _read(self, ref: FileRef, folder: Folder) -> _File:
        if ref.refusal:
            return _File(damage=Damage(ref.name, ref.refusal, is_over_limit=True))
        if ref.blob is None or ref.name == names.ADAPTER_CONFIG:
            return _File()
        may_repair = folder.reading != "exact"
        if (file := self._cache.get((ref, may_repair))) is None:
            file = self._cache[ref, may_repair] = _read_blob(ref.name, self._lookup(ref.blob), may_repair)
        return file


def _read_blob(name: str, blob: Blob, may_repair: bool) -> _File:
    size = len(blob.data)
    try:
        if name in names.SENTENCEPIECE_FILES:
            return _File(read_sentencepiece(blob.data), size=size)
        if name not in _JSON_READERS:
            refuse_lfs_pointer(blob.data)
            return _File()
        if blob.tail is not None:
            return _File(tokenizer_json.read_ends(blob), size=size)
        allow_nan = name != names.TOKENIZER_JSON  # that one goes through a strict Rust parser
        if not may_repair:
            return _File(_JSON_READERS[name](load_object(blob.data, allow_nan=allow_nan)), size=size)
        document, repairs = load_repaired(blob.data, allow_nan=allow_nan)
        repair = f"{name}: repaired {', '.join(repairs)}; transformers would refuse it as saved"
        return _File(_JSON_READERS[name](document), repair=repair if repairs else None, size=size)
    except UnreadableError as error:
        return _File(damage=Damage(name, str(error), isinstance(error, OverLimitError)))


def _attach(saved: Saved, name: str, value: Any) -> None:
    match name:
        case names.TOKENIZER_CONFIG:
            saved.config = value
        case names.SPECIAL_TOKENS_MAP:
            saved.token_map = value
        case names.ADDED_TOKENS:
            saved.added_tokens = value
            saved.content_ids[name] = digest(value)
        case names.TOKENIZER_JSON:
            saved.tokenizer_json = value
        case names.VOCAB_JSON:
            saved.vocab_json = value
        case _:
            saved.sentencepieces[name] = value
