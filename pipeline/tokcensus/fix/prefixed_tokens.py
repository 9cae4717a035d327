"""Gets the added tokens of an early Llama save past a change in the `tokenizers` library.

Such a save normalizes its added tokens, so that `</s>` is matched as `▁</s>`. From 0.23 on the library also
decodes it as that, and `skip_special_tokens` then misses it. These steps match the token in the same places,
and leave its own spelling alone.
"""

import re

from tokcensus.files import names
from tokcensus.files.json_text import JsonObject, as_list, as_object
from tokcensus.fix.edits import Edit, Files, document, with_document

_MARK = "▁"
_LLAMA_STEPS = [
    {"type": "Prepend", "prepend": _MARK},
    {"type": "Replace", "pattern": {"String": " "}, "content": _MARK},
]
# No space is left after Llama's steps, so one can hide a token from the matching. This takes it out again.
_DROP_SPACES = {"type": "Split", "pattern": {"String": " "}, "behavior": "Removed", "invert": False}
_MOST_TOKENS = 200


def _keep_spelling(files: Files) -> Files:
    pipeline = document(files, names.TOKENIZER_JSON)
    normalizer, added = as_object(pipeline.get("normalizer")), as_list(pipeline.get("added_tokens"))
    tokens = [token["content"] for token in added if token.get("normalized")]
    is_llama = normalizer.get("normalizers") == _LLAMA_STEPS and pipeline.get("pre_tokenizer") is None
    if not is_llama or not 0 < len(tokens) <= _MOST_TOKENS:
        return files
    pieces = "\n".join(
        as_object(pipeline["model"].get("vocab")).keys() - {token["content"] for token in added}
    )
    seams = {token: seam for token in tokens if (seam := _seam(token, pieces))}
    if not seams:
        return files
    inside_a_word = "|".join(
        f"(?<=[^{_MARK}]{re.escape(token[:seam])})(?={re.escape(token[seam:])})"
        for token, seam in seams.items()
    )
    after_a_space = f"{_MARK}(?={'|'.join(map(re.escape, seams))})"
    normalizer["normalizers"] += [_replacing(inside_a_word, " "), _replacing(after_a_space, "")]
    return with_document(files, names.TOKENIZER_JSON, pipeline | {"pre_tokenizer": _DROP_SPACES})


def _seam(token: str, pieces: str) -> int | None:
    """A place in the token that no piece spans, so that a cut there changes no id."""
    if " " in token or _MARK in token:
        return None
    return next((at for at in range(1, len(token)) if token[at - 1 : at + 1] not in pieces), None)


def _replacing(pattern: str, content: str) -> JsonObject:
    return {"type": "Replace", "pattern": {"Regex": pattern}, "content": content}


KEEP_SPELLING = Edit("Add steps so that version 5 decodes the added tokens as version 4 does", _keep_spelling)
