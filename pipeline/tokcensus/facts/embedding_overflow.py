"""Finds the tokens whose ids lie beyond the model's embeddings, and how likely an input is to hold one."""

from typing import Literal, get_args

import msgspec

from tokcensus.facts.token_kinds import AddedToken
from tokcensus.files.json_text import as_text
from tokcensus.parse.settings import NAMED_TOKENS
from tokcensus.parse.values import as_name
from tokcensus.profiles.loader import named_tokens
from tokcensus.profiles.predicted_loads import PredictedLoads

# "in use": ordinary text, padding or the model's task produces it.
# "if spelled": only a text that contains the token itself does, as with a sentinel.
# "spare": likewise, and this model has no use for it, as with the mask token of a summarizer.
Usage = Literal["in use", "if spelled", "spare"]
_LONGEST_TEMPLATE = 20_000


class OverflowToken(msgspec.Struct):
    token: str | None
    token_id: int


class EmbeddingOverflowFacts(msgspec.Struct, kw_only=True):
    """Tokens beyond the model's embeddings"""

    overflow_usage: Usage | None = None
    """For the most used of them: it is `in use`, it comes only `if spelled` in a text, or it is `spare`, as a
    mask token is. Null if no token is known to lie beyond the embeddings"""
    overflow_token: OverflowToken | None = None
    """The last one of that kind: `token`, null for a piece of the base vocabulary, and `token_id`"""


def embedding_overflow_facts(predicted: PredictedLoads, tokens: list[AddedToken]) -> EmbeddingOverflowFacts:
    parsed, layout = predicted.parsed, predicted.layout
    if (rows := parsed.model.vocab_size) is None:
        return EmbeddingOverflowFacts()
    overflowing = {t.token_id: t for t in tokens if t.token_id is not None and t.token_id >= rows}
    last: dict[Usage, OverflowToken] = {}
    pieces_from_last = range((layout.base_size or 0) - 1, max(rows, 0) - 1, -1)
    if (piece_id := next((i for i in pieces_from_last if i not in overflowing), None)) is not None:
        piece = layout.base.pieces[piece_id] if layout.base else None
        is_mask = piece == predicted.loader.traits.default_tokens.get("mask_token", "")
        if not is_mask or piece_id > rows or parsed.model.fills_masks:
            last["in use"] = OverflowToken(None, piece_id)
        else:
            last["spare"] = OverflowToken(piece, piece_id)
    if overflowing:
        by_role = _usage_by_role(predicted)
        chat = (as_text(parsed.config.values.get("chat_template")) or "")[:_LONGEST_TEMPLATE]
        for token_id, token in overflowing.items():
            found = "spare" if token_id in parsed.model.placeholder_ids else _usage(token, by_role, chat)
            last[found] = OverflowToken(as_name(token.token), token_id)
    usage = next((usage for usage in get_args(Usage) if usage in last), None)
    return EmbeddingOverflowFacts(overflow_usage=usage, overflow_token=last[usage] if usage else None)


def _usage_by_role(predicted: PredictedLoads) -> dict[str, Usage]:
    """The usage of each named or listed special token. If a token has several roles, the last wins."""
    parsed, loader = predicted.parsed, predicted.loader
    named = named_tokens(parsed, loader)
    # Pure-Python classes, such as Wav2Vec2's, append a default <s> and </s> that they never put in a text.
    bos_and_eos: Usage = "if spelled" if loader.traits.takes_ids_literally else "in use"
    roles: dict[str, Usage] = {
        # The model swaps placeholders such as `image_token` for other input.
        **dict.fromkeys((key for key in named if key not in NAMED_TOKENS), "spare"),
        "mask_token": "in use" if parsed.model.fills_masks else "spare",
        "unk_token": "if spelled",
        **dict.fromkeys(("bos_token", "eos_token", "cls_token", "sep_token"), bos_and_eos),
        "pad_token": "in use",
    }
    # A listed token is meant to be used, unless the class lists it by default, as with <unk>NOTUSED.
    by_default = {token for one in predicted.loaders for token in one.traits.default_special_tokens}
    listed: dict[str, Usage] = {
        t.content: "spare" if t.content in by_default else "in use" for t in parsed.listed
    }
    return listed | {named[key]: usage for key, usage in roles.items() if key in named}


def _usage(token: AddedToken, by_role: dict[str, Usage], chat_template: str) -> Usage:
    if token.kind == "sentinel":
        return "if spelled"
    if token.token in by_role:
        return by_role[token.token]
    is_marker = token.kind == "core" or (token.is_special and token.kind in ("lone_marker", "word"))
    return "if spelled" if is_marker and token.token not in chat_template else "in use"
