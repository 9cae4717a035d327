"""Reads a tokenizer.json of which a crawl in format 1 or 4 fetched only the head and the tail.

In format 4 the head goes as far as the vocabulary. In format 1 it may stop after the added tokens.
"""

import contextlib
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from tokcensus.escaping import storable
from tokcensus.files.json_text import (
    JsonObject,
    UnreadableError,
    as_int,
    as_list,
    as_object,
    refuse_costly_json,
)
from tokcensus.files.records import Blob, digest
from tokcensus.parse.steps import PARTS, step_names
from tokcensus.parse.tokenizer_json import TokenizerJson, are_paired, has_new_metaspace, read_head
from tokcensus.parse.values import as_name
from tokcensus.parse.vocabulary import Vocabulary

_KEY_SUFFIXES = (":ends", ":pipeline")
_TAIL_BYTES = 16 * 1024
# A file up to this size was read whole.
_WHOLE_BYTES = 48 * 1024
_TAIL_CUTS_TO_TRY = 24
_LAST_MERGES = 64
_FINGERPRINT_PIECES = 16
_HASH_MARK = ":ends"


def is_ends(blob: Blob) -> bool:
    return blob.key.endswith(_KEY_SUFFIXES)


def hash_id(blob: Blob) -> str | None:
    """A large file goes by the Hub's hash, so that it has one id whether or not all of it was read."""
    is_large = is_ends(blob) or len(blob.data) > _WHOLE_BYTES
    return blob.key.partition(":")[0] + _HASH_MARK if is_large else None


def is_hash_id(content_id: str | None) -> bool:
    return content_id is not None and content_id.endswith(_HASH_MARK)


def vocabulary_fingerprint(json_file: TokenizerJson | None, base: Vocabulary | None) -> str | None:
    """Names a vocabulary by its last merges or ordinary pieces, which a whole file and a tail both show."""
    pieces: Sequence[str] = base.pieces if base else json_file.last_pieces if json_file else []
    if json_file and json_file.last_merges:
        pieces = [" ".join(map(str, m)) if are_paired([m]) else str(m) for m in json_file.last_merges]
    ordinary = (storable(piece) for piece in reversed(pieces) if not piece.endswith(">"))
    last = list(islice(ordinary, _FINGERPRINT_PIECES))
    return digest(last) if len(last) == _FINGERPRINT_PIECES else None


def vocabulary_with_ends(ends: TokenizerJson, candidates: Iterable[Vocabulary]) -> Vocabulary | None:
    """A SentencePiece model can stand for the unread middle of tokenizer.json if both end alike."""
    for candidate in candidates if ends.last_pieces else []:
        agrees = all(candidate.ids.get(token.content, token.id) == token.id for token in ends.added)
        if agrees and list(candidate.pieces[-len(ends.last_pieces) :]) == ends.last_pieces:
            return candidate
    return None


def reliable_ids(ends: TokenizerJson, numbered: dict[str, int | None]) -> dict[str, int | None]:
    """The ids of the added tokens, if a load keeps them: no token is dropped or moved, and no gap closes."""
    if any(numbered.get(token.content) != token.id for token in ends.added):
        return {}
    size = ends.vocabulary_size if ends.last_table_id is None else ends.last_table_id + 1
    beyond = sorted(token.id or 0 for token in ends.added if size is not None and (token.id or 0) >= size)
    has_gap = beyond != list(range(size or 0, (size or 0) + len(beyond)))
    return {} if has_gap else {token.content: token.id for token in ends.added}


def read_ends(blob: Blob) -> TokenizerJson:
    head, tail = blob.data[:-_TAIL_BYTES], blob.data[-_TAIL_BYTES:].decode("utf-8", "ignore")
    if not tail.rstrip().endswith("}"):
        raise UnreadableError("it is not valid JSON (it is cut short)")
    refuse_costly_json(head)
    members = dict(_until_cut("kvitems", head, ""))
    result = read_head(members, hash_id(blob) or "")
    events = _until_cut("parse", head)
    types = [(path, value) for path, kind, value in events if kind == "string" and path.endswith(".type")]
    normalizers = [name[:200] for path, name in types if path.startswith("normalizer.")]
    if normalizers or "normalizer" in members:
        result.normalizers = normalizers
    result.is_byte_level = any(name == "ByteLevel" for _, name in types)
    if "pre_tokenizer" in members:
        result.pre_tokenizers = step_names(members["pre_tokenizer"])
        result.has_new_metaspace = has_new_metaspace(members["pre_tokenizer"])

    closing = _model_closing(tail)
    _note_vocabulary(result, closing)
    if (opening := _model_opening(head)) is not None and members.keys() >= set(PARTS):
        result.parts = {name: members[name] for name in PARTS}
        result.model_type = as_name(opening.get("type")) or result.model_type
        result.unk_id = as_int(opening.get("unk_id"))
        result.has_byte_fallback = (opening | closing).get("byte_fallback") is True
    return result


def _note_vocabulary(result: TokenizerJson, closing: JsonObject) -> None:
    entries = closing.get("entries")
    if isinstance(entries, dict):
        result.model_type = (
            "BPE" if "merges" in closing else "WordLevel" if "unk_token" in closing else "WordPiece"
        )
        result.last_merges = as_list(closing.get("merges"))[-_LAST_MERGES:]
        result.last_table_id = max(filter(None, map(as_int, entries.values())), default=None)
    elif not entries:
        return
    elif all(map(_is_scored_piece, entries)):
        result.model_type, result.last_pieces = "Unigram", [piece for piece, _ in entries]
        result.has_byte_fallback = closing.get("byte_fallback") is True
        # A vocabulary that ends in an added token shows its size through that token's id.
        last_id = next((token.id for token in result.added if token.content == entries[-1][0]), None)
        result.vocabulary_size = None if last_id is None else last_id + 1
    else:
        result.model_type, result.last_merges = "BPE", entries
    result.has_paired_merges = are_paired(result.last_merges)


def _is_scored_piece(entry: object) -> bool:
    match entry:
        case [str(), int() | float()]:
            return True
    return False


def _model_opening(head: bytes) -> JsonObject | None:
    """The model's settings that stand before its vocabulary, if the head gets there."""
    settings: JsonObject = {}
    for path, kind, value in _until_cut("parse", head):
        if path == "model.vocab":
            return settings
        if path.startswith("model.") and kind in ("string", "number", "boolean", "null"):
            settings[path.removeprefix("model.")] = value
    return None


def _model_closing(tail: str) -> JsonObject:
    """Parses the tail by putting back the brackets that opened the model's last list or table."""
    cut = -1
    for _ in range(_TAIL_CUTS_TO_TRY):
        cut = tail.find(",", cut + 1)
        for opening in "[{":
            with contextlib.suppress(ValueError, RecursionError):
                return as_object(json.loads('{"": {"entries": ' + opening + tail[cut + 1 :])[""])
    return {}


def _until_cut(reader: str, head: bytes, *arguments: str) -> Iterator[Any]:
    import ijson  # only older stores need it

    with contextlib.suppress(ijson.JSONError, UnicodeError):
        yield from getattr(ijson, reader)(head, *arguments, use_float=True)
