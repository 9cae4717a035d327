"""Reads tokenizer.json, whole or from its two ends."""

import json
from dataclasses import dataclass, field
from typing import Any

import msgspec

from tokcensus.files.json_head import leading_members, leading_texts, model_opening
from tokcensus.files.json_text import JsonObject, UnreadableError, as_int, as_list, as_object, refuse_over
from tokcensus.files.limits import MAX_PIECES
from tokcensus.files.names import TOKENIZER_JSON
from tokcensus.files.records import SHORT_ENDS_SUFFIX, Blob, digest
from tokcensus.parse.merges import is_header
from tokcensus.parse.steps import PARTS, step_names, steps_of
from tokcensus.parse.values import Evidence, Token, as_name, as_token, json_digest, quoted, refuse_too_many
from tokcensus.parse.vocabulary import Vocabulary

_TAIL_CUTS_TO_TRY = 24
_SPLITTING_PARTS = ("pre_tokenizer", "post_processor", "decoder")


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
    has_paired_merges: bool | None = None
    is_byte_level: bool = False
    faults: list[Evidence] = field(default_factory=list)
    # The last id that the tail of a table of pieces shows.
    last_table_id: int | None = None
    normalizers: list[str] | None = None
    pre_tokenizers: list[str] | None = None
    has_new_metaspace: bool | None = None
    # By the names in PARTS. None if a crawl before store format 4 did not read so far.
    parts: JsonObject | None = None
    # The model without its vocabulary and merges.
    model_settings: JsonObject = field(default_factory=dict)
    # As JSON, which takes a tenth of the memory. None unless the whole file was read.
    merges: bytes | None = None


def read_whole(document: JsonObject) -> TokenizerJson:
    model = as_object(document.get("model"))
    entries = model.get("vocab")
    if entries == [] or not isinstance(entries, list | dict):
        raise UnreadableError("it has no model.vocab")
    result = _read_settings(document, _content_id(document))
    if isinstance(entries, dict):
        vocabulary = Vocabulary.from_table(entries)
        inferred_type = "BPE" if "merges" in model else "WordPiece"
    else:
        vocabulary = Vocabulary(_unigram_pieces(entries), scores=[entry[1] for entry in entries])
        inferred_type = "Unigram"
    result.model_type = as_name(model.get("type")) or inferred_type
    result.vocabulary, result.vocabulary_size = vocabulary, len(vocabulary.pieces)
    _note_merges(result, as_list(model.get("merges"))[-64:])
    result.is_byte_level = "ByteLevel" in step_names([document.get(key) for key in _SPLITTING_PARTS])
    result.unk_id = as_int(model.get("unk_id"))
    result.faults += _model_faults(model, vocabulary)
    result.has_byte_fallback = model.get("byte_fallback") is True
    result.normalizers = step_names(document.get("normalizer"))
    result.pre_tokenizers = step_names(document.get("pre_tokenizer"))
    result.has_new_metaspace = _has_new_metaspace(document.get("pre_tokenizer"))
    result.parts = {name: document.get(name) for name in PARTS}
    result.model_settings = _scalars(model)
    result.merges = json.dumps(as_list(model.get("merges"))).encode()
    return result


def read_ends(blob: Blob) -> TokenizerJson:
    """The head gives the added tokens and the pipeline; the tail shows how the vocabulary ends."""
    tail = (blob.tail or b"").decode("utf-8", "ignore")
    if not tail.rstrip().endswith("}"):
        raise UnreadableError("it is not valid JSON (it is cut short)")
    head, types = leading_members(blob.data), leading_texts(blob.data, "type")
    result = _read_settings(head, hash_id(blob))
    if (
        begun := [name[:200] for path, name in types if path.startswith("normalizer.")]
    ) or "normalizer" in head:
        result.normalizers = begun
    result.is_byte_level = any(name == "ByteLevel" for _, name in types)
    if "pre_tokenizer" in head:
        result.pre_tokenizers = step_names(head["pre_tokenizer"])
        result.has_new_metaspace = _has_new_metaspace(head["pre_tokenizer"])

    model = _closing_model(tail)
    entries = model.get("entries")
    if isinstance(entries, dict):
        result.model_type = (
            "BPE" if "merges" in model else "WordLevel" if "unk_token" in model else "WordPiece"
        )
        _note_merges(result, as_list(model.get("merges"))[-64:])
        result.last_table_id = max(filter(None, map(as_int, entries.values())), default=None)
    elif entries and all(map(_is_scored_piece, entries)):
        result.model_type, result.has_paired_merges = "Unigram", False
        result.last_pieces = [piece for piece, _ in entries]
        result.has_byte_fallback = model.get("byte_fallback") is True
        # A vocabulary that ends in an added token shows its size through that token's id.
        last_id = next((token.id for token in result.added if token.content == entries[-1][0]), None)
        result.vocabulary_size = None if last_id is None else last_id + 1
    elif entries:
        result.model_type = "BPE"
        _note_merges(result, entries)
    if (opening := model_opening(blob.data)) is not None and head.keys() >= set(PARTS):
        result.parts = {name: head[name] for name in PARTS}
        result.model_settings = opening | _scalars(model)
        result.model_type = as_name(opening.get("type")) or result.model_type
        result.unk_id = as_int(opening.get("unk_id"))
        result.has_byte_fallback = result.model_settings.get("byte_fallback") is True
    return result


def _scalars(model: JsonObject) -> JsonObject:
    return {key: value for key, value in model.items() if not isinstance(value, list | dict)}


def hash_id(blob: Blob) -> str:
    return blob.key.partition(":")[0] + SHORT_ENDS_SUFFIX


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
    result = TokenizerJson(added, content_id, truncation_length, bool(document.get("padding")))
    if (version := document.get("version", "1.0")) != "1.0":
        result.faults.append(Evidence(TOKENIZER_JSON, "version", quoted(version), '"1.0"'))
    return result


def _model_faults(model: JsonObject, vocabulary: Vocabulary) -> list[Evidence]:
    """What cutting a vocabulary down leaves behind."""
    if (unk_id := as_int(model.get("unk_id")) or 0) >= max(len(vocabulary.pieces), 1):
        return [Evidence(TOKENIZER_JSON, "model.unk_id", str(unk_id), f"below {len(vocabulary.pieces)}")]
    # The library cuts as many bytes off the second piece, whatever they are.
    cut = len((as_name(model.get("continuing_subword_prefix")) or "").encode())
    for merge in as_list(model.get("merges")):
        if is_header(merge):
            continue
        match merge.split(" ") if isinstance(merge, str) else merge:
            case [str(first), str(second)]:
                ids = vocabulary.ids
                rest = second.encode(errors="replace")[cut:].decode(errors="replace") if cut else second
                if first in ids and second in ids and first + rest in ids:
                    continue
        return [Evidence(TOKENIZER_JSON, "model.merges", quoted(merge), "pieces of the vocabulary")]
    return []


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
    refuse_over(len(entries), MAX_PIECES, "pieces")
    if not all(map(_is_scored_piece, entries)):
        raise UnreadableError("its vocabulary is not a list of [piece, score] pairs")
    return [entry[0] for entry in entries]


def _note_merges(result: TokenizerJson, merges: list[Any]) -> None:
    result.last_merges = [" ".join(map(str, m)) if isinstance(m, list) else str(m) for m in merges]
    result.has_paired_merges = any(isinstance(merge, list) for merge in merges)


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


def _has_new_metaspace(pre_tokenizer: object) -> bool:
    return any(
        step.get("type") == "Metaspace" and "add_prefix_space" not in step for step in steps_of(pre_tokenizer)
    )
