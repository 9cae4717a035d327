"""Finds the texts on which two pipelines give other ids, and the part that is to blame."""

import functools
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal, NamedTuple

from cachetools import LRUCache

from tokcensus.compare.texts import Text
from tokcensus.parse.values import json_digest
from tokcensus.profiles.pipelines.building import NeedsVocabularyError, Pipeline
from tokcensus.profiles.pipelines.frames import Piece
from tokcensus.profiles.pipelines.models import model_id
from tokcensus.profiles.pipelines.running import Encoded, encode

Cause = Literal["steps", "model", "added tokens", "frame"]
_FIELDS: dict[Cause, tuple[str, ...]] = {
    "steps": ("normalizer", "pre_tokenizer"),
    "model": ("model",),
    "added tokens": ("added",),
    "frame": ("frame",),
}
_COMMON_LETTER = re.compile("[ -~▁Ġ]")
_LONG_TEXT = 1000


class Difference(NamedTuple):
    text: Text
    causes: tuple[Cause, ...]
    before: Encoded
    after: Encoded
    # False for words that differ, and whose ids only the vocabulary could show to differ.
    is_sure: bool


_found: LRUCache[str, list[Difference]] = LRUCache(500)


def differences(old: Pipeline, new: Pipeline, texts: Sequence[Text]) -> list[Difference]:
    old, new = _for_texts(old, texts), _for_texts(new, texts)
    if any(token.id is None for pipeline in (old, new) for token in pipeline.added.values()):
        raise NeedsVocabularyError
    old_id, new_id = _pipeline_id(old), _pipeline_id(new)
    if old_id == new_id:
        return []
    # The results show the frames' tokens, which the same ids may spell otherwise in another tokenizer.
    if (key := json_digest([old_id, new_id, old.frame, new.frame, texts])) not in _found:
        is_same_model = model_id(old.model) == model_id(new.model)
        found = _compare(old, new, texts, as_words=True) if is_same_model else None
        # Building a model is what takes the time, and equal words make equal ids.
        if found is None or (found and old.model.vocabulary):
            found = _compare(old, new, texts, as_words=False)
        _found[key] = found
    return _found[key]


def _for_texts(pipeline: Pipeline, texts: Sequence[Text]) -> Pipeline:
    """Without the added tokens that cannot occur, so that most fine-tunes share one result."""
    joined = "\0".join(probe.text for probe in texts).lower()
    # A normalizer may turn any text into white space or its mark.
    added = {c: token for c, token in pipeline.added.items() if c.lower().strip().strip("▁") in joined}
    return replace(pipeline, added=added)


def _pipeline_id(pipeline: Pipeline) -> str:
    steps = _abridged(pipeline.normalizer), pipeline.pre_tokenizer, pipeline.splits_special_tokens
    return json_digest([steps, model_id(pipeline.model), pipeline.added, [p.id for p in pipeline.frame]])


def _abridged(value: object) -> object:
    """With an id for each long text, so that a normalizer's 310 KiB table is hashed only once."""
    if isinstance(value, dict):
        return {key: _abridged(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_abridged(item) for item in value]
    return _text_id(value) if isinstance(value, str) and len(value) > _LONG_TEXT else value


@functools.lru_cache(4)
def _text_id(text: str) -> str:
    return json_digest(text)


def _compare(old: Pipeline, new: Pipeline, texts: Sequence[Text], *, as_words: bool) -> list[Difference]:
    """Turns one into the other part by part. A part is a cause where its turn changes the ids."""
    stages, causes = [old], []
    for cause, fields in _FIELDS.items():
        turned = replace(stages[-1], **{name: getattr(new, name) for name in fields})
        if _pipeline_id(turned) != _pipeline_id(stages[-1]):
            stages.append(turned)
            causes.append(cause)
    runs = [encode(stage, [probe.text for probe in texts], as_words=as_words) for stage in stages]
    found = []
    for probe, results in zip(texts, zip(*runs, strict=True), strict=True):
        keys, before, after = list(map(_key, results)), results[0], results[-1]
        if keys[0] != keys[-1]:
            blamed = tuple(cause for cause, (a, b) in zip(causes, pairwise(keys), strict=True) if a != b)
            is_sure = not as_words or _differ_in_any_model(before or [], after or [])
            found.append(Difference(probe, blamed, before, after, is_sure))
    return found


def _key(encoded: Encoded) -> object:
    return None if encoded is None else [piece.text if piece.id is None else piece.id for piece in encoded]


def _differ_in_any_model(before: list[Piece], after: list[Piece]) -> bool:
    """Other letters, or another id for the same token. Rare characters might all be unknown to the model."""
    old, new = (_COMMON_LETTER.findall("".join(piece.text for piece in side)) for side in (before, after))
    ids = {piece.text: piece.id for piece in before if piece.id is not None}
    return old != new or any(piece.id not in (None, ids.get(piece.text, piece.id)) for piece in after)
