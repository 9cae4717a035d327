"""Finds by experiment which parts of a pipeline make a result differ.

The cause is the fewest parts that the first pipeline must take from the second to give the second's result.
"""

from __future__ import annotations

import json
from itertools import combinations
from pathlib import Path
from typing import Any

_STEPS = ("normalizer", "pre_tokenizer", "model", "post_processor", "decoder")
_ADDED = "added_tokens"


def swap(_: Any, folder: str, calls: list[list[Any]]) -> dict[str, Any]:
    """`folder` has before.json and after.json. A call that both answer alike has no parts to its cause."""
    texts = [Path(folder, f"{side}.json").read_text(encoding="utf-8") for side in ("before", "after")]
    old, new = map(json.loads, texts)
    differing = [part for part in (*_STEPS, _ADDED) if old.get(part) != new.get(part)]
    try:
        causes = _causes(texts, differing, calls)
    except BaseException:  # this build's `tokenizers` cannot read or mix the two
        causes = [differing] * len(calls)
    steps = {part: _outlines(old.get(part), new.get(part)) for part in differing if part != _ADDED}
    return {"causes": causes, "steps": steps}


def _causes(texts: list[str], differing: list[str], calls: list[list[Any]]) -> list[list[str]]:
    from tokenizers import Tokenizer

    old, new = map(Tokenizer.from_str, texts)
    for tokenizer in (old, new):
        tokenizer.no_padding()
        tokenizer.no_truncation()
    wanted = [_result(new, *call) for call in calls]
    steps = {part: (getattr(old, part), getattr(new, part)) for part in differing if part != _ADDED}
    causes: dict[int, list[str]] = {}
    for parts in (parts for size in range(len(differing)) for parts in combinations(differing, size)):
        if len(causes) == len(calls):
            break
        mixed = new if _ADDED in parts else old  # added tokens cannot be moved, so the steps come to them
        for part, (old_step, new_step) in steps.items():
            setattr(mixed, part, new_step if part in parts else old_step)
        for index, call in enumerate(calls):
            if index not in causes and _result(mixed, *call) == wanted[index]:
                causes[index] = list(parts)
    return [causes.get(index, differing) for index in range(len(calls))]


def _result(tokenizer: Any, kind: str, *arguments: Any) -> object:
    try:
        if kind == "decode":
            return tokenizer.decode(arguments[0], skip_special_tokens=arguments[1])
        encoded = tokenizer.encode(*arguments, add_special_tokens=kind != "bare")
        return (encoded.ids, encoded.type_ids) if kind == "typed" else encoded.ids
    except BaseException:
        return None


def _outlines(old: Any, new: Any) -> list[Any]:
    """Both steps, with a vocabulary or other table cut down to its size and whether it is the first's."""

    def outline(step: Any, first: Any) -> Any:
        if not isinstance(step, dict):
            return step
        return {
            key: f"{len(value):,} {'entries' if value == first.get(key) else 'other entries'}"
            if isinstance(value, (list, dict)) and len(value) > 20
            else value
            for key, value in step.items()
        }

    return [outline(old, old), outline(new, old or {})]


ANSWERS = {"swap": swap}
