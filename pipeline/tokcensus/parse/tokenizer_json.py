"""Reads tokenizer.json. A `"model"` section that many files share is parsed once."""

import contextlib
from dataclasses import dataclass, field
from typing import Any

from cachetools import LRUCache

from tokcensus.files.json_text import (
    JsonObject,
    UnreadableError,
    as_int,
    as_object,
    load_object,
    refuse_many_values,
)
from tokcensus.files.names import TOKENIZER_JSON
from tokcensus.files.sections import find_model
from tokcensus.parse.steps import PARTS, step_names, steps_of
from tokcensus.parse.tokenizer_model import TokenizerModel, read_model, read_model_section
from tokcensus.parse.values import Evidence, Token, as_token, content_digest, quoted, refuse_too_many
from tokcensus.parse.vocabulary import Vocabulary

_SPLITTING_PARTS = ("pre_tokenizer", "post_processor", "decoder")
_CACHE_BYTES = 256 * 2**20
_BYTES_A_PIECE = 150


@dataclass
class TokenizerJson:
    """The defaults remain only where a crawl in an older store format read just the file's two ends."""

    added: list[Token]
    content_id: str
    truncation_length: int | None
    has_padding: bool
    fixed_padding: int | None
    model_type: str | None = None
    vocabulary: Vocabulary | None = None
    vocabulary_size: int | None = None
    unk_id: int | None = None
    unk_token: str | None = None
    has_byte_fallback: bool | None = None
    last_merges: list[Any] = field(default_factory=list)
    has_paired_merges: bool | None = None
    is_byte_level: bool = False
    faults: list[Evidence] = field(default_factory=list)
    normalizers: list[str] | None = None
    pre_tokenizers: list[str] | None = None
    has_new_metaspace: bool | None = None
    # By the names in PARTS.
    parts: JsonObject | None = None
    # What the end of such a file shows of its vocabulary.
    last_pieces: list[str] = field(default_factory=list)
    last_table_id: int | None = None


class SectionReader:
    """Reads sound files in the usual layout, and keeps the models that it parsed last."""

    def __init__(self) -> None:
        # By the section's bytes: the model, and the memory that the two take.
        self._models: LRUCache[bytes, tuple[TokenizerModel, int]] = LRUCache(
            _CACHE_BYTES, getsizeof=lambda entry: min(entry[1], _CACHE_BYTES)
        )

    def read(self, data: bytes) -> TokenizerJson | None:
        """None for any other file. `read_tokenizer_json` then reads it, or says what is wrong with it."""
        if found := find_model(data, len(data)):
            with contextlib.suppress(UnreadableError):
                refuse_many_values(data)
                head = load_object(data[: found[0]] + b'"model": null}', allow_nan=False)
                if model := self._model(data[found[0] :]):
                    return _with_model(head, model)
        return None

    def _model(self, section: bytes) -> TokenizerModel | None:
        if section in self._models:
            return self._models[section][0]
        if model := read_model_section(section):
            self._models[section] = model, len(section) + _BYTES_A_PIECE * len(model.vocabulary.pieces)
        return model


def read_tokenizer_json(document: JsonObject) -> TokenizerJson:
    return _with_model(document, read_model(as_object(document.get("model"))))


def _with_model(document: JsonObject, model: TokenizerModel) -> TokenizerJson:
    result = read_head(document, content_digest(document | {"model": model.content_id}))
    result.model_type, result.unk_id, result.unk_token = model.type, model.unk_id, model.unk_token
    result.vocabulary, result.vocabulary_size = model.vocabulary, len(model.vocabulary.pieces)
    result.has_byte_fallback = model.has_byte_fallback
    result.last_merges, result.has_paired_merges = model.last_merges, are_paired(model.last_merges)
    result.faults += filter(None, [model.fault])
    result.is_byte_level = "ByteLevel" in step_names([document.get(key) for key in _SPLITTING_PARTS])
    result.normalizers = step_names(document.get("normalizer"))
    result.pre_tokenizers = step_names(document.get("pre_tokenizer"))
    result.has_new_metaspace = has_new_metaspace(document.get("pre_tokenizer"))
    result.parts = {name: document.get(name) for name in PARTS}
    return result


def read_head(document: JsonObject, content_id: str) -> TokenizerJson:
    """The added tokens and the settings that stand before them."""
    entries = document.get("added_tokens")
    if not isinstance(entries, list):
        raise UnreadableError("it has no added_tokens list")
    refuse_too_many(entries)
    added = []
    for entry in entries:
        token = as_token(entry, as_object(entry).get("id"))
        if token is not None and token.id is not None:
            added.append(token)
        elif as_object(entry).get("content") != "":
            raise UnreadableError("an entry of its added_tokens lacks an id or a content")
    truncation_length = as_int(as_object(document.get("truncation")).get("max_length"))
    fixed_padding = as_int(as_object(as_object(document.get("padding")).get("strategy")).get("Fixed"))
    result = TokenizerJson(added, content_id, truncation_length, bool(document.get("padding")), fixed_padding)
    if (version := document.get("version", "1.0")) != "1.0":
        result.faults.append(Evidence(TOKENIZER_JSON, "version", quoted(version), '"1.0"'))
    return result


def are_paired(merges: list[Any]) -> bool:
    return any(isinstance(merge, list | tuple) for merge in merges)


def has_new_metaspace(pre_tokenizer: object) -> bool:
    return any(
        step.get("type") == "Metaspace" and "add_prefix_space" not in step for step in steps_of(pre_tokenizer)
    )
