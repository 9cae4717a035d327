"""Texts made of a tokenizer's own pieces. The built-in ones hardly touch a vocabulary for proteins, say."""

import random
import string

from tokcensus.compare.loaded import LoadedTokenizer, Trial
from tokcensus.compare.texts import Text

_KIND = "own pieces"
_TEXTS = 20
_PIECES_A_TEXT = 8
# Each by itself, since unknown characters that touch are taken for one.
_CHARACTERS = Text("characters", " ".join(string.digits + string.ascii_letters + string.punctuation))


async def own_texts(held: LoadedTokenizer) -> list[Text]:
    size, draw = max(held.about.ordinary_tokens or 1, 1), random.Random(0)
    runs = (tuple(draw.choices(range(size), k=_PIECES_A_TEXT)) for _ in range(_TEXTS))
    decoded = await held.run([Trial("decoding", _KIND, "", ("decode", ids, True, True)) for ids in runs])
    return [_CHARACTERS, *(Text(_KIND, result.text) for result in decoded if result.text)]
