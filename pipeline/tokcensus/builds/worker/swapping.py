"""Finds by experiment which parts of a pipeline make a result differ.

The cause is the fewest parts that the first pipeline must take from the second to give the second's result.
"""

from __future__ import annotations

import functools
import json
import math
from itertools import combinations
from pathlib import Path
from typing import Any

_STEPS = ("normalizer", "pre_tokenizer", "model", "post_processor", "decoder")
_MOST_MODELS = 4
_ADDED = "added_tokens"
_NO_VOCABULARY = {"model": {"type": "WordLevel", "vocab": {}, "unk_token": ""}, _ADDED: []}
HELD: dict[str, Any] = globals().get("HELD", {})  # main.py gives all its scripts the same one


def swap(_: Any, folder: str, calls: list[list[Any]]) -> dict[str, Any]:
    """`folder` has before.json and after.json. A call that both answer alike has no parts to its cause."""
    old, new = (_read(folder, side) for side in ("before", "after"))
    differing = [part for part in (*_STEPS, _ADDED) if old.get(part) != new.get(part)]
    try:
        # Building a model takes most of the time, and this worker has just saved the second from memory.
        path, model = HELD.get("last saved", (None, None))
        new_model = model if path == f"{folder}/after.json" else _model(new["model"])
        old_model = _model(old["model"]) if "model" in differing else new_model
        causes = _causes(_rebuilt(old, old_model), _rebuilt(new, new_model), differing, calls)
    except BaseException:  # this build's `tokenizers` cannot read or mix the two
        causes = [differing] * len(calls)
    steps = {
        part: _outlines(old.get(part), new.get(part)) for part in differing if part not in (_ADDED, "model")
    }
    if "model" in differing:
        steps["model"], is_rounded = _model_change(old["model"], new["model"])
        causes = [
            ["scores" if is_rounded and part == "model" else part for part in parts] for parts in causes
        ]
    return {"causes": causes, "steps": steps}


def replay(_: Any, folder: str, calls: list[list[Any]]) -> dict[str, Any]:
    """What this build's `tokenizers` library makes of before.json."""
    try:
        saved = _read(folder, "before")
        path, model = HELD.get("last saved", (None, None))
        pipeline = _rebuilt(saved, model if path == f"{folder}/before.json" else _model(saved["model"]))
    except BaseException:
        return {"results": None}
    return {"results": [_result(pipeline, *call) for call in calls]}


def _read(folder: str, side: str) -> dict[str, Any]:
    """The model, which the library writes last, stays as text. Many tokenizers have the same one."""
    head, _, model = Path(folder, f"{side}.json").read_bytes().rpartition(b',"model":{')
    return dict(json.loads(head + b"}"), model=b"{" + model.rstrip()[:-1])


def _rebuilt(saved: dict[str, Any], model: Any) -> Any:
    from tokenizers import AddedToken, Tokenizer

    pipeline = Tokenizer.from_str(json.dumps(saved | _NO_VOCABULARY | {"padding": None, "truncation": None}))
    pipeline.model = model
    pipeline.add_tokens(
        [AddedToken(**{k: v for k, v in token.items() if k != "id"}) for token in saved[_ADDED]]
    )
    return pipeline


@functools.lru_cache(_MOST_MODELS)
def _model(text: bytes) -> Any:
    from tokenizers import Tokenizer, models

    if not text.startswith(b'{"type":"Unigram"'):
        return Tokenizer.from_buffer(b'{"model":%b}' % text).model
    # The library's JSON reader may round a score's last digit, which is enough to settle a tie otherwise.
    model = json.loads(text)
    return models.Unigram(
        list(map(tuple, model["vocab"])), model["unk_id"], model.get("byte_fallback", False)
    )


@functools.lru_cache(_MOST_MODELS)
def _model_change(before: bytes, after: bytes) -> tuple[list[Any], bool]:
    """Both outlines, and whether the two differ only in the last digits of their scores."""
    old, new = json.loads(before), json.loads(after)
    is_rounded = _is_rounded(old.get("vocab"), new.get("vocab"))
    if is_rounded:
        new["vocab"] = old["vocab"]
    return _outlines(old, new), is_rounded and old == new


def _causes(old: Any, new: Any, differing: list[str], calls: list[list[Any]]) -> list[list[str]]:
    wanted = [_result(new, *call) for call in calls]
    steps = {part: (getattr(old, part), getattr(new, part)) for part in differing if part != _ADDED}
    causes: dict[int, list[str]] = {}
    for parts in (parts for size in range(len(differing)) for parts in combinations(differing, size)):
        if len(causes) == len(calls):
            break
        # Added tokens cannot be moved, so the steps come to them.
        mixed = old if _ADDED in differing and _ADDED not in parts else new
        for part, (old_step, new_step) in steps.items():
            setattr(mixed, part, new_step if part in parts else old_step)
        for index, call in enumerate(calls):
            if index not in causes and _result(mixed, *call) == wanted[index]:
                causes[index] = list(parts)
    return [causes.get(index, differing) for index in range(len(calls))]


def _result(pipeline: Any, kind: str, *arguments: Any) -> object:
    try:
        if kind == "decode":
            return pipeline.decode(arguments[0], skip_special_tokens=arguments[1])
        encoded = pipeline.encode(*arguments, add_special_tokens=kind != "bare")
        return (encoded.ids, encoded.type_ids) if kind == "typed" else encoded.ids
    except BaseException:
        return None


def _is_rounded(old: Any, new: Any) -> bool:
    """Whether two Unigram vocabularies have the same pieces, and scores that are all but equal."""
    if not (isinstance(old, list) and isinstance(new, list) and len(old) == len(new)):
        return False
    return all(
        piece == new[at][0] and math.isclose(score, new[at][1], rel_tol=1e-6)
        for at, (piece, score) in enumerate(old)
    )


def _outlines(old: Any, new: Any) -> list[Any]:
    """Both steps, with a vocabulary or other table cut down to its size and whether it is the first's."""

    def outline(step: Any, first: Any) -> Any:
        if not isinstance(step, dict):
            return step
        return {
            key: f"{len(value):,} {'entries' if value == first.get(key) else 'other entries'}"
            if isinstance(value, (list, dict)) and (len(value) > 20 or key in ("vocab", "merges"))
            else value
            for key, value in step.items()
        }

    return [outline(old, old), outline(new, old or {})]


ANSWERS = {"swap": swap, "replay": replay}
