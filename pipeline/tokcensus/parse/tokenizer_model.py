"""Reads the `"model"` of a tokenizer.json, which holds the vocabulary and nearly all of the file's bytes."""

from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import msgspec

from tokcensus.files.json_text import (
    JsonObject,
    UnreadableError,
    as_int,
    as_list,
    load_object,
    refuse_over,
)
from tokcensus.files.limits import MAX_PIECES
from tokcensus.files.names import TOKENIZER_JSON
from tokcensus.parse.merges import first_bad_merge
from tokcensus.parse.values import Evidence, as_name, content_digest, quoted
from tokcensus.parse.vocabulary import Vocabulary

_ScoredPieces = list[tuple[str, float]]
# Decoding by type checks them in C, and spares the search for deep nesting.
_DECODERS: dict[str, msgspec.json.Decoder[Any]] = {
    "vocab": msgspec.json.Decoder(_ScoredPieces | dict[str, int]),
    "merges": msgspec.json.Decoder(list[str | tuple[str, str]]),
}
_LAST_MERGES = 64


@dataclass(frozen=True)
class TokenizerModel:
    type: str
    vocabulary: Vocabulary
    # The same for any white space or key order.
    content_id: str
    unk_id: int | None
    unk_token: str | None
    has_byte_fallback: bool
    last_merges: list[Any]
    fault: Evidence | None


class _Section(msgspec.Struct, forbid_unknown_fields=True):
    model: dict[str, msgspec.Raw]


def read_model_section(section: bytes) -> TokenizerModel | None:
    """From a file's bytes from `"model"` on. None if they are at all unusual, for `read_model` to judge."""
    try:
        members = msgspec.json.decode(b"{" + section, type=_Section).model
        large = {
            key: decoder.decode(members.pop(key)) for key, decoder in _DECODERS.items() if key in members
        }
        small = load_object(msgspec.json.encode({"model": members}), allow_nan=False)["model"]
        return _read_checked(small | large)
    except (ValueError, RecursionError, UnreadableError):
        return None


def read_model(model: JsonObject) -> TokenizerModel:
    if isinstance(entries := model.get("vocab"), list):
        refuse_over(len(entries), MAX_PIECES, "pieces")
        try:
            model = model | {"vocab": msgspec.convert(entries, _ScoredPieces)}
        except msgspec.ValidationError:
            raise UnreadableError("its vocabulary is not a list of [piece, score] pairs") from None
    return _read_checked(model)


def _read_checked(model: JsonObject) -> TokenizerModel:
    entries, merges = model.get("vocab"), as_list(model.get("merges"))
    if isinstance(entries, dict):
        vocabulary = Vocabulary.from_table(entries)
        inferred_type = "BPE" if "merges" in model else "WordPiece"
    elif isinstance(entries, list) and entries:
        refuse_over(len(entries), MAX_PIECES, "pieces")
        vocabulary, inferred_type = Vocabulary(list(map(itemgetter(0), entries))), "Unigram"
    else:
        raise UnreadableError("it has no model.vocab")
    # Sorting a table by its keys, as a digest would, takes longer than parsing it.
    ordered = model | {"vocab": {"in order": vocabulary.pieces}} if vocabulary.is_dense_table else model
    return TokenizerModel(
        type=as_name(model.get("type")) or inferred_type,
        vocabulary=vocabulary,
        content_id=content_digest(ordered),
        unk_id=as_int(model.get("unk_id")),
        unk_token=as_name(model.get("unk_token")),
        has_byte_fallback=model.get("byte_fallback") is True,
        last_merges=merges[-_LAST_MERGES:],
        fault=_fault(model, merges, vocabulary),
    )


def _fault(model: JsonObject, merges: list[Any], vocabulary: Vocabulary) -> Evidence | None:
    """An unk_id or a merge that points outside the vocabulary, as after cutting it down."""
    if (unk_id := as_int(model.get("unk_id")) or 0) >= max(len(vocabulary.pieces), 1):
        return Evidence(TOKENIZER_JSON, "model.unk_id", str(unk_id), f"below {len(vocabulary.pieces)}")
    prefix = as_name(model.get("continuing_subword_prefix")) or ""
    if (place := first_bad_merge(merges, vocabulary, prefix)) is None:
        return None
    return Evidence(TOKENIZER_JSON, "model.merges", quoted(merges[place]), "pieces of the vocabulary")
