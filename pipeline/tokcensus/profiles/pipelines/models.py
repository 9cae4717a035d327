"""Makes the `tokenizers` library's model from a vocabulary and settings."""

import functools
from typing import Any

import msgspec
from cachetools import LRUCache

from tokcensus.files.json_text import JsonObject, as_text
from tokcensus.files.records import digest
from tokcensus.parse.merges import is_header
from tokcensus.parse.panics import unless_it_fails
from tokcensus.parse.vocabulary import Vocabulary
from tokcensus.profiles.pipelines.building import Merges, Model, NeedsVocabularyError, NotToldError

_CACHED_PIECES = 600_000
# Far above any real vocabulary. A model's tables take hundreds of bytes for each character.
_MOST_CHARACTERS = 8_000_000
_LONGEST_PIECE = 2_000
_WORDPIECE_DEFAULTS = {"unk_token": "", "continuing_subword_prefix": "", "max_input_chars_per_word": 100}
_built: LRUCache[str, tuple[Any, int]] = LRUCache(_CACHED_PIECES, lambda held: min(held[1], _CACHED_PIECES))


def model_id(model: Model) -> str:
    pieces = model.vocabulary.content_id if model.vocabulary else None
    return digest([sorted((key, repr(value)) for key, value in model.settings.items()), pieces, model.merges])


@functools.cache
def word_model() -> Any:
    """Stands for any model. It knows no piece, so each word comes out whole."""
    from tokenizers.models import Unigram

    return Unigram([("\U0010ffff", 0.0)], 0, False)


def real_model(model: Model) -> Any:
    if (vocabulary := model.vocabulary) is None:
        raise NeedsVocabularyError
    if (key := model_id(model)) not in _built:
        lengths = list(map(len, vocabulary.pieces))
        if sum(lengths) > _MOST_CHARACTERS or max(lengths, default=0) > _LONGEST_PIECE:
            raise NotToldError("its vocabulary is too large to run")
        _built[key] = unless_it_fails(lambda: _build(model, vocabulary)), len(lengths) + 1
    if (built := _built[key][0]) is None:
        raise NotToldError("its model cannot be built")
    return built


def _build(model: Model, vocabulary: Vocabulary) -> Any:
    from tokenizers import Tokenizer

    document = model.settings | {"vocab": vocabulary.ids}
    if "dropout" in document:
        document["dropout"] = 1.0  # of all that chance may give, the one result that can be repeated
    if document["type"] == "Unigram":
        document["vocab"] = list(zip(vocabulary.pieces, vocabulary.scores, strict=True))
    elif document["type"] == "BPE":
        document["merges"] = _merges(model.merges, vocabulary)
        prefix = as_text(document.get("continuing_subword_prefix"))
        if prefix and not _all_go_on_with(prefix, document):
            return None
    else:
        document = _WORDPIECE_DEFAULTS | document
    return Tokenizer.from_buffer(msgspec.json.encode({"model": document})).model


def _all_go_on_with(prefix: str, document: JsonObject) -> bool:
    """The library cuts the prefix off each merge unseen, and a cut inside a character ends the process."""
    merges = msgspec.json.decode(msgspec.json.encode(document["merges"]))
    pairs = (m.split(" ") if isinstance(m, str) else m for m in merges if not is_header(m))
    return all(pair[1].startswith(prefix) for pair in pairs)


def _merges(merges: Merges | None, vocabulary: Vocabulary) -> object:
    if isinstance(merges, bytes):
        return msgspec.Raw(merges)
    if not isinstance(merges, str):
        return [line.split(" ") for line in merges or () if line and not is_header(line)]
    ids = vocabulary.ids
    pairs = [
        (piece[:cut], piece[cut:])
        for piece in ids
        for cut in range(1, len(piece))
        if piece[:cut] in ids and piece[cut:] in ids
    ]
    if merges == "by id":
        return pairs
    return sorted(pairs, key=lambda p: (vocabulary.scores[ids[p[0] + p[1]]], *map(len, p)), reverse=True)
