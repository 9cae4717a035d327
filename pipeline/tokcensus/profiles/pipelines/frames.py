"""The tokens that a post-processor puts around one text."""

import functools
import json
from typing import NamedTuple

from tokcensus.files.json_text import as_object
from tokcensus.parse.normalizing import built_step
from tokcensus.parse.panics import unless_it_fails
from tokcensus.parse.steps import steps_of

_WORD_ID = 2**32 - 1
_LONGEST_FRAME = 64


class Piece(NamedTuple):
    text: str
    # None for a word that the model has yet to split, and for a token whose id no file at hand gives.
    id: int | None


TEXT_PIECE = Piece("TEXT", _WORD_ID)


def saved_frame(post_processor: object) -> tuple[Piece, ...] | None:
    """None if the post-processor does not run."""
    # Templates in a row multiply each other.
    templates = [step for step in steps_of(post_processor) if "single" in step]
    if len(templates) > 1 or any(len(str(step["single"])) > 100 * _LONGEST_FRAME for step in templates):
        return None
    return _frame(json.dumps(as_object(post_processor)))


@functools.lru_cache(256)
def _frame(post_processor: str) -> tuple[Piece, ...] | None:
    from tokenizers import Tokenizer, models

    word = Tokenizer(models.WordLevel({TEXT_PIECE.text: _WORD_ID}, TEXT_PIECE.text)).encode(TEXT_PIECE.text)
    processor = built_step("post_processor", json.loads(post_processor))
    framed = processor and unless_it_fails(lambda: processor.process(word))
    if not framed or len(framed) > _LONGEST_FRAME:
        return None
    return tuple(map(Piece, framed.tokens, framed.ids))
