"""Runs a pipeline on texts, through the `tokenizers` library."""

import base64
import functools
import math
from collections.abc import Sequence
from typing import Any

from tokcensus.files.json_text import JsonObject, as_object
from tokcensus.parse.normalizing import built_step
from tokcensus.parse.panics import unless_it_fails
from tokcensus.parse.steps import steps_of
from tokcensus.profiles.pipelines.building import NotToldError, Pipeline
from tokcensus.profiles.pipelines.frames import TEXT_PIECE, Piece
from tokcensus.profiles.pipelines.models import real_model, word_model

_MOST_STEPS = 200
# How many times longer the steps might make a text.
_MOST_GROWTH = 20_000

# None for a text on which the pipeline raises.
Encoded = list[Piece] | None


def encode(pipeline: Pipeline, texts: Sequence[str], *, as_words: bool) -> list[Encoded]:
    """With `as_words` the model is left out, so no vocabulary is needed."""
    tokenizer = _assemble(pipeline, word_model() if as_words else real_model(pipeline.model))
    added = {tokenizer.token_to_id(content): Piece(content, t.id) for content, t in pipeline.added.items()}

    def pieces(text: str) -> list[Piece]:
        encoding = tokenizer.encode(text)
        inner = [
            added.get(found)
            or (Piece(word, None) if as_words else Piece(tokenizer.id_to_token(found), found))
            for word, found in zip(encoding.tokens, encoding.ids, strict=True)
        ]
        return [piece for entry in pipeline.frame for piece in (inner if entry == TEXT_PIECE else [entry])]

    encoded: list[Encoded] = []
    for text in texts:
        encoded.append(unless_it_fails(functools.partial(pieces, text)))
        if as_words and encoded[-1] is None:
            raise NotToldError("its steps fail on a probe text")
    return encoded


def _assemble(pipeline: Pipeline, model: Any) -> Any:
    from tokenizers import AddedToken, Tokenizer, normalizers, pre_tokenizers

    normalizing, splitting = _leaves(pipeline.normalizer), _leaves(pipeline.pre_tokenizer)
    steps = [*normalizing, *splitting]
    if len(steps) > _MOST_STEPS or math.prod(map(_growth, steps)) > _MOST_GROWTH:
        raise NotToldError("its steps are too many, or make a text too long, to be run")
    tokenizer = Tokenizer(model)
    tokenizer.normalizer = normalizers.Sequence([_built("normalizer", step) for step in normalizing])
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([_built("pre_tokenizer", step) for step in splitting])
    tokenizer.encode_special_tokens = pipeline.splits_special_tokens
    tokens = [
        AddedToken(
            token.content,
            special=token.is_special,
            normalized=token.is_normalized,
            lstrip=token.strips_left,
            rstrip=token.strips_right,
            single_word=token.is_single_word,
        )
        for token in pipeline.added.values()
    ]
    normalized = (tokenizer.normalizer.normalize_str(token.content) for token in tokens if token.normalized)
    # The library panics at a token that the normalizer leaves empty.
    if unless_it_fails(lambda: all(normalized) and tokenizer.add_tokens(tokens) >= 0) is not True:
        raise NotToldError("its normalizer erases an added token, or fails on one")
    return tokenizer


def _leaves(part: object) -> list[JsonObject]:
    return [step for step in steps_of(part) if step.get("type") != "Sequence"]


def _built(part: str, step: JsonObject) -> Any:
    if (built := built_step(part, step)) is None:
        raise NotToldError(f"its {part} cannot be built")
    return built


def _growth(step: JsonObject) -> int:
    """At most how many characters this step makes of one."""
    if step.get("type") == "Precompiled":
        return _longest_replacement(str(step.get("precompiled_charsmap")))
    if "content" in step:
        # A regex may also match between two characters.
        is_literal = bool(as_object(step.get("pattern")).get("String"))
        return max(len(str(step["content"])) + (not is_literal), 1)
    return 2 if step.get("type") == "ByteLevel" else len(str(step.get("prepend", ""))) + 1


@functools.lru_cache(8)
def _longest_replacement(charsmap: str) -> int:
    table = unless_it_fails(lambda: base64.b64decode(charsmap)) or b""
    replacements = table[4 + int.from_bytes(table[:4], "little") :]
    return max(1, *map(len, replacements.split(b"\0")))
