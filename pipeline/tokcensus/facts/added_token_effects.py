"""Finds the added tokens that change how the text around them is split or decoded."""

import re
import unicodedata
from collections import defaultdict

import msgspec

from tokcensus.facts.splitting import Splitting
from tokcensus.facts.token_kinds import AddedToken
from tokcensus.parse.values import as_name
from tokcensus.parse.vocabulary import Vocabulary
from tokcensus.profiles.predicted_loads import PredictedLoads

_MOST_SHOWN = 20
# Looking for a token inside the vocabulary's words is slow, and the shortest are the likeliest to be there.
_MOST_SEARCHED = 100
_COMMON_PIECES = 30_000
# The letters that stand for bytes in a byte-level vocabulary, with at least one that is not its own byte.
_BYTE_LETTERS = re.compile(r"(?=.*[^!-~])[!-~¡-¬®-Ń]+")


class AddedTokenEffect(msgspec.Struct):
    token: str
    detail: str | None = None
    is_harmful: bool = True


class AddedTokenEffects(msgspec.Struct, kw_only=True):
    """Added tokens that affect other text, each a list of at most 20: `token`, `detail` and `is_harmful`"""

    word_splitters: list[AddedTokenEffect] | None = None
    """Single characters, and parts of the word in `detail`. Harmful if decoding then splits words"""
    space_takers: list[AddedTokenEffect] | None = None
    """Tokens that match every plain space; or everywhere, if they normalize to `nothing` (in `detail`)"""
    space_strippers: list[AddedTokenEffect] | None = None
    """Tokens whose `lstrip` or `rstrip`, in `detail`, loses white space that the tokenizer otherwise keeps"""
    folded_tokens: list[AddedTokenEffect] | None = None
    """Tokens that case folding makes the same as the token in `detail`"""
    byte_tokens: list[AddedTokenEffect] | None = None
    """Tokens that a byte-level decoder takes for bytes"""
    blank_added_pieces: list[AddedTokenEffect] | None = None
    """Runs of white space that are not special, and that the base vocabulary has too"""


def added_token_effects(
    predicted: PredictedLoads, tokens: list[AddedToken], splitting: Splitting | None
) -> AddedTokenEffects:
    if splitting is None:
        return AddedTokenEffects()
    base = predicted.layout.base
    kept = [token for token in tokens if token.token in predicted.layout.added]
    # A special token such as <x> does not occur inside ordinary words.
    words = [t for t in kept if (t.token.isalpha() if t.is_special else t.kind == "word")]
    return AddedTokenEffects(
        word_splitters=_shown(_word_splitters(predicted, words, splitting)),
        space_takers=_shown(_space_takers(kept, splitting)),
        space_strippers=_shown(_space_strippers(predicted, kept, splitting)),
        folded_tokens=_shown(_folded(kept, base) if splitting.folds_case else []),
        byte_tokens=_shown(_byte_tokens(kept) if splitting.is_byte_level else []),
        blank_added_pieces=_shown(_blank_pieces(kept, base)),
    )


def _shown(found: list[AddedTokenEffect] | None) -> list[AddedTokenEffect] | None:
    """The first few, with the harmful ones first."""
    if found is None:
        return None
    first = sorted(found, key=lambda one: not one.is_harmful)[:_MOST_SHOWN]
    return [AddedTokenEffect(as_name(one.token) or "", as_name(one.detail), one.is_harmful) for one in first]


def _is_normalized(token: AddedToken) -> bool:
    return not token.is_special if token.is_normalized is None else token.is_normalized


def _word_splitters(
    predicted: PredictedLoads, words: list[AddedToken], splitting: Splitting
) -> list[AddedTokenEffect] | None:
    written, base = predicted.parsed.written, predicted.layout.base
    whole_words = (
        {content for content, (token, _) in written.items() if token.is_single_word} if words else ()
    )
    words = [token for token in words if token.token not in whole_words and not token.token.isspace()]
    found = []
    if splitting.adds_space_after_tokens:
        found = [
            AddedTokenEffect(token.token, is_harmful=unicodedata.category(token.token)[0] in "LMN")
            for token in words
            if len(token.token) == 1 and not (splitting.is_word_piece and _stands_alone(token.token))
        ]
    elif not splitting.keeps_white_space:
        return []  # as for speech, where the text is split into characters anyway
    named = {one.token for one in found}
    parts = [token for token in words if token.token.isalpha() and token.token not in named]
    if not parts or len(found) >= _MOST_SHOWN:
        return found
    if base is None:
        return found or None
    common = "\n".join(base.pieces[:_COMMON_PIECES])
    for token in sorted(parts, key=lambda token: len(token.token))[:_MOST_SEARCHED]:
        text = splitting.normalize(token.token) if _is_normalized(token) else token.token
        is_byte = splitting.is_byte_level and not text.isascii()
        if text.isalpha() and not is_byte and (word := _word_around(text, common)):
            found.append(
                AddedTokenEffect(
                    token.token, word, splitting.adds_space_after_tokens or bool(token.is_special)
                )
            )
    return found


def _stands_alone(character: str) -> bool:
    """BERT's pre-tokenizer makes a word of each Chinese character and each punctuation mark."""
    return unicodedata.name(character, "").startswith("CJK") or not character.isalnum()


def _word_around(part: str, pieces: str) -> str | None:
    """A piece in which letters follow `part`. One or two may be an ending, which does little harm."""
    found = re.search(rf"{re.escape(part)}[^\W\d_]{{{1 if len(part) <= 3 else 3},}}", pieces)
    return pieces[pieces.rfind("\n", 0, found.start()) + 1 : found.end()].lstrip("▁Ġ#") if found else None


def _space_takers(tokens: list[AddedToken], splitting: Splitting) -> list[AddedTokenEffect] | None:
    blank = [token for token in tokens if _is_blank(token.token)][:_MOST_SEARCHED]
    found = [AddedTokenEffect(" ") for token in blank if token.token == " "]
    normalized = [token.token for token in blank if token.token != " " and _is_normalized(token)]
    for text in normalized:
        if not splitting.normalize(text):
            found.append(AddedTokenEffect(text, "nothing"))
        # Between letters, since a normalizer may mark the start of a text.
        elif splitting.normalize(f"a{text}b") == splitting.normalize("a b"):
            found.append(AddedTokenEffect(text))
    return found if found or splitting.knows_white_space or not normalized else None


def _is_blank(text: str) -> bool:
    """White space, control characters or lone accents, which normalizers tend to replace or remove."""
    return bool(text) and all(unicodedata.category(character)[0] in "CZM" for character in text)


def _space_strippers(
    predicted: PredictedLoads, tokens: list[AddedToken], splitting: Splitting
) -> list[AddedTokenEffect]:
    parsed = predicted.parsed
    stripping = {c: t for c, (t, _) in parsed.written.items() if t.strips_left or t.strips_right}
    mask = (parsed.config.named | parsed.legacy_map.named).get("mask_token")
    found = []
    for token in tokens if stripping else []:
        flags = stripping.get(token.token)
        # A mask or a sentinel stands for a word together with its space.
        if flags is None or token.kind == "sentinel" or token.token == (mask.content if mask else "<mask>"):
            continue
        is_word = token.kind == "word" and not token.is_special
        is_glued = flags.strips_left and splitting.adds_space_after_tokens and not splitting.drops_spaces
        if splitting.keeps_white_space or (is_glued and token.kind != "core"):
            sides = " and ".join(["lstrip"] * bool(flags.strips_left) + ["rstrip"] * bool(flags.strips_right))
            is_harmful = is_word or (splitting.keeps_white_space and token.kind != "core")
            found.append(AddedTokenEffect(token.token, sides, is_harmful))
    return found


def _folded(tokens: list[AddedToken], base: Vocabulary | None) -> list[AddedTokenEffect] | None:
    spellings = defaultdict(list)
    for token in filter(_is_normalized, tokens):
        if token.kind != "core":
            spellings[token.token.lower()].append(token.token)
    found, has_unknown = [], False
    for lower, (first, *others) in spellings.items():
        if others:
            found.append(AddedTokenEffect(first, others[0]))
        elif first != lower and base is None:
            has_unknown = True
        elif (
            first != lower
            and base
            and first not in base.ids
            and (lower in base.ids or f"▁{lower}" in base.ids)
        ):
            found.append(AddedTokenEffect(first, lower))
    return None if has_unknown and not found else found


def _byte_tokens(tokens: list[AddedToken]) -> list[AddedTokenEffect]:
    texts = (token.token for token in tokens if token.kind != "core")
    # One that starts with Ġ was written as bytes on purpose.
    return [AddedTokenEffect(text) for text in texts if _BYTE_LETTERS.fullmatch(text) and text[0] not in "ĠĊ"]


def _blank_pieces(tokens: list[AddedToken], base: Vocabulary | None) -> list[AddedTokenEffect] | None:
    blank = [token.token for token in tokens if token.token.isspace() and not token.is_special]
    if blank and base is None:
        return None
    return [AddedTokenEffect(text) for text in blank if base and text in base.ids]
