"""Reads folders through a cache, since most of their files are copies of a few."""

import hashlib
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from cachetools import LRUCache

from tokcensus.files import names
from tokcensus.files.json_text import (
    LFS_POINTER_CAUSE,
    JsonObject,
    OverLimitError,
    UnreadableError,
    is_lfs_pointer,
    load_object,
    refuse_lfs_pointer,
)
from tokcensus.files.limits import max_bytes, size_refusal
from tokcensus.files.records import Blob, BlobLookup, FileRef, Folder, digest, git_blob_id
from tokcensus.files.repair import load_repaired
from tokcensus.parse import settings, tokenizer_json
from tokcensus.parse.folder import MISNAMED, Damage, ParsedFolder
from tokcensus.parse.model_info import ModelInfo, combine, read_model_file
from tokcensus.parse.values import refuse_too_many
from tokcensus.parse.vocabulary import Vocabulary, read_lines, read_sentencepiece, read_word_list
from tokcensus.profiles.profile import name_patterns
from tokcensus.store.older_formats import ends
from tokcensus.store.older_formats.snapshots import is_older_crawl

_CACHED_FILE_BYTES = 24 * 2**20
_JSON_READERS: dict[str, Callable[[JsonObject], Any]] = {
    names.TOKENIZER_CONFIG: settings.read_tokenizer_config,
    names.SPECIAL_TOKENS_MAP: settings.read_special_tokens_map,
    names.ADDED_TOKENS: settings.read_added_tokens,
    names.TOKENIZER_JSON: tokenizer_json.read_tokenizer_json,
    names.VOCAB_JSON: Vocabulary.from_table,
} | dict.fromkeys(names.MODEL_FILES, read_model_file)
_BYTE_READERS: dict[str, Callable[[bytes], Any]] = {
    names.VOCAB_TXT: read_word_list,
    names.MERGES: read_lines,
    names.CHAT_TEMPLATE: lambda data: data.decode(errors="replace"),
} | dict.fromkeys(names.SENTENCEPIECE_FILES, read_sentencepiece)


class _File(NamedTuple):
    value: Any = None
    damage: Damage | None = None
    # What transformers would refuse, and was undone to read the value.
    repairs: tuple[Damage, ...] = ()
    content_id: str | None = None
    size: int = 0


class Input(NamedTuple):
    """A folder, with its model files already read. Folders with the same id have the same facts."""

    id: str
    folder: Folder
    model: ModelInfo
    name_patterns: tuple[str, ...]


class FolderReader:
    def __init__(self, lookup: BlobLookup, sought: Collection[str] = names.KNOWN_FILES) -> None:
        """`sought` has the file names that the crawl looked for; an older one knew fewer."""
        self._lookup = lookup
        self._unsought = sorted(names.KNOWN_FILES.difference(sought))
        self._sections = tokenizer_json.SectionReader()
        self._cache: LRUCache[tuple[FileRef, bool], _File] = LRUCache(
            _CACHED_FILE_BYTES, getsizeof=lambda file: min(file.size + 4096, _CACHED_FILE_BYTES)
        )

    def input(self, folder: Folder, hub_name: str | None = None) -> Input:
        model_files = {
            ref.name: self._read(ref, folder) for ref in folder.files if ref.name in names.MODEL_FILES
        }
        unread = tuple(ref.name for ref in folder.files if ref.name in names.CONFIG_FILES and ref.is_unread)
        model = combine({name: file.value for name, file in model_files.items() if file.value}, unread)
        states = {name: (file.value is None, file.damage, file.repairs) for name, file in model_files.items()}
        others = [ref for ref in folder.files if names.is_defining(ref.name)]
        present = [[ref.name for ref in folder.files], folder.lookalikes, folder.pipeline_class]
        patterns = name_patterns(hub_name)
        input_id = digest([folder.reading, present, others, model, states, self._unsought, patterns])
        return Input(input_id, folder, model, patterns)

    def parsed(self, given: Input) -> ParsedFolder:
        folder = given.folder
        present = frozenset(ref.name for ref in folder.files)
        parsed = ParsedFolder(
            present, frozenset(self._unsought), folder.reading == "single", given.model, given.name_patterns
        )
        parsed.lookalikes, parsed.pipeline_class = folder.lookalikes, folder.pipeline_class
        tokens: set[str] = set()
        for ref in folder.files:
            file = _within_folder_limits(ref.name, self._read(ref, folder), tokens)
            if file.damage:
                parsed.damage.append(file.damage)
            parsed.repairs += file.repairs
            if ref.is_unread and ref.name != names.ADAPTER_CONFIG:  # only its presence counts
                parsed.unread.add(ref.name)
            if names.is_defining(ref.name):
                parsed.content_ids[ref.name] = file.content_id or ref.content_id
                if file.value is not None:
                    _attach(parsed, ref.name, file.value)
        return parsed

    def _read(self, ref: FileRef, folder: Folder) -> _File:
        if ref.refusal:
            return _File(damage=Damage(ref.name, ref.refusal, is_over_limit=True), content_id=ref.refusal)
        if ref.held_key is None or ref.name == names.ADAPTER_CONFIG:
            return _File()
        may_repair = folder.reading != "exact"
        if (file := self._cache.get((ref, may_repair))) is None:
            blob = self._lookup(ref.held_key)
            file = _read_blob(ref.name, blob, may_repair, self._sections)
            content_id = _content_id(ref.name, blob, file.value)
            if ref.name == names.TOKENIZER_JSON and not may_repair and is_older_crawl(self._unsought):
                content_id = ends.hash_id(blob) or content_id
            file = file._replace(content_id=content_id, size=len(blob.data))
            if ref.saved_as:
                file = file._replace(repairs=(*file.repairs, Damage(ref.name, f"{MISNAMED} {ref.saved_as}")))
            self._cache[ref, may_repair] = file
        return file


def _read_blob(name: str, blob: Blob, may_repair: bool, sections: tokenizer_json.SectionReader) -> _File:
    try:
        if refusal := size_refusal(len(blob.data), max_bytes(name)):  # an older crawl had higher limits
            raise OverLimitError(refusal)
        if ends.is_ends(blob):
            return _File(ends.read_ends(blob))
        if name == names.TOKENIZER_JSON and (json_file := sections.read(blob.data)):
            return _File(json_file)
        if name == names.VOCAB_TXT and is_lfs_pointer(blob.data):  # transformers takes its lines for words
            return _File(read_word_list(blob.data), Damage(name, LFS_POINTER_CAUSE))
        refuse_lfs_pointer(blob.data)
        if name in _BYTE_READERS:
            return _File(_BYTE_READERS[name](blob.data))
        if name not in _JSON_READERS:
            return _File()
        allow_nan = name != names.TOKENIZER_JSON  # that one goes through a strict Rust parser
        if not may_repair:
            return _File(_JSON_READERS[name](load_object(blob.data, allow_nan=allow_nan)))
        document, repairs = load_repaired(blob.data, allow_nan=allow_nan)
        repair = Damage(name, f"it has {', '.join(repairs)}")
        return _File(_JSON_READERS[name](document), repairs=(repair,) if repairs else ())
    except UnreadableError as error:
        return _File(damage=Damage(name, str(error), isinstance(error, OverLimitError)))


def _within_folder_limits(name: str, file: _File, tokens: set[str]) -> _File:
    """`tokens` has those of the folder's files so far, and gains this one's unless they are too many."""
    match file.value:
        case settings.Settings() as held:
            added = [
                *(held.decoder or []),
                *(held.old_list or []),
                *(held.new_list or []),
                *held.named.values(),
            ]
        case tokenizer_json.TokenizerJson():
            added = file.value.added
        case list() if name == names.ADDED_TOKENS:
            added = file.value
        case _:
            return file
    contents = {token.content for token in added}
    try:
        refuse_too_many(tokens | contents)
    except OverLimitError as error:
        return file._replace(
            value=None, damage=Damage(name, f"with the other files, {error}", is_over_limit=True)
        )
    tokens |= contents
    return file


def _content_id(name: str, blob: Blob, value: Any) -> str | None:
    """The configs and tokenizer.json go by what they say, and the rest by their usual hash on the Hub."""
    if name in names.MODEL_FILES:
        return None
    if isinstance(value, settings.Settings | tokenizer_json.TokenizerJson):
        return value.content_id
    if name == names.ADDED_TOKENS and value is not None:
        return digest(value)
    return hashlib.sha256(blob.data).hexdigest() if name.endswith(".model") else git_blob_id(blob.data)


def _attach(parsed: ParsedFolder, name: str, value: Any) -> None:
    match name:
        case names.TOKENIZER_CONFIG:
            parsed.config = value
        case names.SPECIAL_TOKENS_MAP:
            parsed.token_map = value
        case names.ADDED_TOKENS:
            parsed.added_tokens = value
        case names.TOKENIZER_JSON:
            parsed.tokenizer_json = value
        case names.MERGES:
            parsed.merge_lines = value
        case names.CHAT_TEMPLATE:
            parsed.chat_template_file = value
        case _:
            parsed.vocabularies[name] = value
