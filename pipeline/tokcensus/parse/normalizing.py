"""Runs the normalizer of a tokenizer.json on short texts, through the `tokenizers` library."""

import base64
import functools
import json
from collections.abc import Callable
from typing import Any

from tokcensus.files.json_text import JsonObject
from tokcensus.parse.steps import steps_of

Normalize = Callable[[str], str]

_MOST_STEPS = 32
# Each Replace step could multiply a text's length.
_LONGEST_TEXT = 2000
_EMPTY_MODEL = {"type": "WordLevel", "vocab": {}, "unk_token": ""}


def built_step(part: str, step: JsonObject) -> Any:
    """The library's object for one step of this part, or None if it refuses the step."""
    if step.get("type") == "Precompiled":
        return _built_table(str(step.get("precompiled_charsmap")))
    return _built(part, json.dumps({part: step, "model": _EMPTY_MODEL}))


def normalizer(part: object) -> Normalize | None:
    """None if it cannot be built."""
    steps = [step for step in steps_of(part) if "normalizers" not in step]
    if len(steps) > _MOST_STEPS or any(len(str(step.get("content"))) > _LONGEST_TEXT for step in steps):
        return None
    built = tuple(built_step("normalizer", step) for step in steps)
    return None if any(step is None for step in built) else _chained(built)


@functools.lru_cache(64)
def _chained(steps: tuple[Any, ...]) -> Normalize:
    @functools.lru_cache(1024)
    def normalize(text: str) -> str:
        for step in steps:
            text = step.normalize_str(text[:_LONGEST_TEXT])
        return text

    return normalize


@functools.lru_cache(256)
def _built(part: str, document: str) -> Any:
    # Imported here because a folder without tokenizer.json never needs it.
    from tokenizers import Tokenizer

    try:
        return getattr(Tokenizer.from_str(document), part)
    except Exception:  # the library raises nothing narrower
        return None


@functools.lru_cache(8)
def _built_table(charsmap: str) -> Any:
    """Built directly, since from JSON a damaged table makes the library panic."""
    from tokenizers.normalizers import Precompiled

    try:
        table = base64.b64decode(charsmap, validate=True)
        return Precompiled(table) if _is_sound_table(table) else None
    except Exception:
        return None


def _is_sound_table(table: bytes) -> bool:
    """It opens with the size of its trie, which has at least one block of 1024 bytes."""
    return 1024 <= int.from_bytes(table[:4], "little") <= len(table) - 4
