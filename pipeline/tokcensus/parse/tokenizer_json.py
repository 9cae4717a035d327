"""Reads tokenizer.json, whole or from its two ends."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

import msgspec

from tokcensus.files.json_text import (
    JsonObject,
    UnreadableError,
    as_int,
    as_list,
    as_object,
    as_text,
    leading_members,
)
from tokcensus.files.records import Blob, digest
from tokcensus.parse.values import Token, as_token, json_digest, refuse_too_many
from tokcensus.parse.vocabulary import Vocabulary

_TAIL_CUTS_TO_TRY = 24
_TYPE_NAME = re.compile(rb'"type"\s*:\s*"(\w+)"')


@dataclass
class TokenizerJson:
    added: list[Token]
    content_id: str
    truncation_length: int | None
    has_padding: bool
    model_type: str | None = None
    vocabulary: Vocabulary | None = None
    vocabulary_size: int | None = None
    last_pieces: list[str] = field(default_factory=list)
    last_merges: list[str] = field(default_factory=list)
    unk_id: int | None = None
    has_byte_fallback: bool | None = None
    normalizers: list[str] | None = None
    has_new_metaspace: bool | None = None


def read_whole(document: JsonObject) -> TokenizerJson:
    model = as_object(document.get("model"))
    entries = model.get("vocab")
    if not entries or not isinstance(entries, list | dict):
        raise UnreadableError("it has no model.vocab")
    result = _read_settings(document, _content_id(document))
    if isinstance(entries, dict):
        vocabulary = Vocabulary.from_table(entries)
        inferred_type = "BPE" if "merges" in model else "WordPiece"
    else:
        vocabulary = Vocabulary.from_pieces(_unigram_pieces(entries))
        inferred_type = "Unigram"
    result.model_type = as_text(model.get("type")) or inferred_type
    result.vocabulary, result.vocabulary_size = vocabulary, len(vocabulary.pieces)
    result.last_merges = _merge_names(as_list(model.get("merges"))[-64:])
    result.unk_id = as_int(model.get("unk_id"))
    result.has_byte_fallback = model.get("byte_fallback") is True
    result.normalizers = _step_names(document.get("normalizer"))
    result.has_new_metaspace = _has_new_metaspace(document.get("pre_tokenizer"))
    return result


def read_ends(blob: Blob) -> TokenizerJson:
    """The head gives the added tokens; the tail shows the kind of model and how its vocabulary ends."""
    tail = (blob.tail or b"").decode("utf-8", "ignore")
    if not tail.rstrip().endswith("}"):
        raise UnreadableError("it is not valid JSON (it is cut short)")
    head = dict(leading_members(blob.data))
    result = _read_settings(head, blob.key)
    if "normalizer" in head:
        result.normalizers = _step_names(head["normalizer"])
    elif begun := _TYPE_NAME.findall(blob.data.partition(b'"normalizer":')[2]):
        result.normalizers = [name.decode() for name in begun]
    if "pre_tokenizer" in head:
        result.has_new_metaspace = _has_new_metaspace(head["pre_tokenizer"])

    model = _closing_model(tail)
    entries = model.get("entries")
    if isinstance(entries, dict):
        result.model_type = "BPE" if "merges" in model else "WordPiece"
    elif entries and all(map(_is_scored_piece, entries)):
        result.model_type = "Unigram"
        result.last_pieces = [piece for piece, _ in entries]
        result.has_byte_fallback = model.get("byte_fallback") is True
        # A vocabulary that ends in an added token shows its size through that token's id.
        last_id = next((token.id for token in result.added if token.content == entries[-1][0]), None)
        result.vocabulary_size = None if last_id is None else last_id + 1
    elif merges := _merge_names(as_list(entries)):
        result.model_type, result.last_merges = "BPE", merges
    return result


def _read_settings(document: JsonObject, content_id: str) -> TokenizerJson:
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
    return TokenizerJson(added, content_id, truncation_length, bool(document.get("padding")))


def _content_id(document: JsonObject) -> str:
    try:
        return digest(document)  # several times faster than json_digest on a large vocabulary
    except (OverflowError, UnicodeEncodeError, msgspec.EncodeError):
        return json_digest(document)


def _is_scored_piece(entry: Any) -> bool:
    return (
        type(entry) is list and len(entry) == 2 and type(entry[0]) is str and type(entry[1]) in (float, int)
    )


def _unigram_pieces(entries: list[Any]) -> list[str]:
    if not all(map(_is_scored_piece, entries)):
        raise UnreadableError("its vocabulary is not a list of [piece, score] pairs")
    return [entry[0] for entry in entries]


def _merge_names(merges: list[Any]) -> list[str]:
    return [" ".join(map(str, merge)) if isinstance(merge, list) else str(merge) for merge in merges]


def _closing_model(tail: str) -> JsonObject:
    """Parse the tail by putting back the brackets that opened the model's last list or table."""
    cut = -1
    for _ in range(_TAIL_CUTS_TO_TRY):
        cut = tail.find(",", cut + 1)
        for opening in "[{":
            try:
                return as_object(json.loads('{"": {"entries": ' + opening + tail[cut + 1 :])[""])
            except (ValueError, RecursionError):
                continue
    return {}


def _steps(component: object) -> list[JsonObject]:
    step = as_object(component)
    inner = as_list(step.get("normalizers") or step.get("pretokenizers"))
    return [step, *(nested for child in inner for nested in _steps(child))] if step else []


def _step_names(component: object) -> list[str]:
    return [name for step in _steps(component) if (name := as_text(step.get("type")))]


def _has_new_metaspace(pre_tokenizer: object) -> bool:
    return any(
        step.get("type") == "Metaspace" and "add_prefix_space" not in step for step in _steps(pre_tokenizer)
    )
