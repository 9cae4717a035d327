"""Builds the steps of a tokenizer.json with the `tokenizers` library, and runs its normalizer."""

import base64
import functools
import json
import string
from collections.abc import Callable
from typing import Any, TypeVar

from tokcensus.files.json_text import JsonObject
from tokcensus.parse.steps import steps_of

Normalize = Callable[[str], str]
_Result = TypeVar("_Result")

_MOST_STEPS = 32
# Each Replace step could multiply a text's length.
_LONGEST_TEXT = 2000
_LONGEST_INSERT = 100
_EMPTY_MODEL = {"type": "WordLevel", "vocab": {}, "unk_token": ""}


def built_step(part: str, step: JsonObject) -> Any:
    """The library's object for one step of this part, or None if it refuses the step."""
    if part == "normalizer" and step.get("type") == "Precompiled":
        return _built_precompiled(str(step.get("precompiled_charsmap")))
    return _built(part, json.dumps({part: step, "model": _EMPTY_MODEL}))


def normalizer(part: object) -> Normalize | None:
    """The normalizer as a function, or None if it cannot be built. It gives "" where the library fails."""
    steps = [step for step in steps_of(part) if "normalizers" not in step]
    if len(steps) > _MOST_STEPS or any(len(str(step.get("content"))) > _LONGEST_INSERT for step in steps):
        return None
    built = tuple(built_step("normalizer", step) for step in steps)
    return None if any(step is None for step in built) else _chained(built)


@functools.lru_cache(64)
def _chained(steps: tuple[Any, ...]) -> Normalize | None:
    def run(text: str) -> str:
        for step in steps:
            text = step.normalize_str(text[:_LONGEST_TEXT])
        return text

    @functools.lru_cache(1024)
    def normalize(text: str) -> str:
        return _unless_it_fails(lambda: run(text)) or ""

    # A damaged charsmap shows only in use, and the library prints each panic, so it gets one try.
    return None if _unless_it_fails(lambda: run(string.printable)) is None else normalize


@functools.lru_cache(256)
def _built(part: str, document: str) -> Any:
    # Imported here because a folder without tokenizer.json never needs it.
    from tokenizers import Tokenizer

    return getattr(_unless_it_fails(lambda: Tokenizer.from_str(document)), part, None)


@functools.lru_cache(8)
def _built_precompiled(charsmap: str) -> Any:
    """Built directly, since from JSON a damaged charsmap makes the library panic."""
    from tokenizers.normalizers import Precompiled

    table = _unless_it_fails(lambda: base64.b64decode(charsmap + "==")) or b""
    # It opens with the size of its trie, for which the library would set memory aside unchecked.
    is_whole = int.from_bytes(table[:4], "little") <= len(table)
    return _unless_it_fails(lambda: Precompiled(table)) if is_whole else None


def _unless_it_fails(call: Callable[[], _Result]) -> _Result | None:
    try:
        return call()
    except BaseException as error:
        # The library raises a bare Exception, or a Rust panic whose class cannot be imported.
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            return None
        raise
