"""Sorts the tokens that have no row in the model by how they would reach it."""

from typing import Literal

import msgspec

from tokcensus.facts.token_kinds import AddedToken
from tokcensus.files.json_text import as_text
from tokcensus.parse.settings import NAMED_TOKENS
from tokcensus.parse.values import as_name
from tokcensus.profiles.predicted_loads import PredictedLoads

# "in use": ordinary text, padding or the model's own task gives it. "if spelled": only a text that spells
# it does. "spare": as that, and no task of this model has a reason to.
Reach = Literal["in use", "if spelled", "spare"]
_LONGEST_TEMPLATE = 20_000


class RowlessToken(msgspec.Struct):
    token: str | None
    token_id: int


class EmbeddingOverflowFacts(msgspec.Struct, kw_only=True):
    """Tokens past the model's rows"""

    rowless_reach: Reach | None = None
    """The likeliest way for one to reach the model: it is `in use`, it comes only `if spelled` in a text, or
    it is `spare`, as a mask token is. Null if none is known to lie past the rows"""
    rowless_token: RowlessToken | None = None
    """The last one of that kind: `token`, null for a piece of the base vocabulary, and `token_id`"""


def embedding_overflow_facts(loaded: PredictedLoads, tokens: list[AddedToken]) -> EmbeddingOverflowFacts:
    parsed, layout = loaded.parsed, loaded.layout
    if (rows := parsed.model.vocab_size) is None:
        return EmbeddingOverflowFacts()
    rowless = {t.token_id: t for t in tokens if t.token_id is not None and t.token_id >= rows}
    last: dict[Reach, RowlessToken] = {}
    pieces_from_last = range((layout.base_size or 0) - 1, max(rows, 0) - 1, -1)
    if (piece_id := next((i for i in pieces_from_last if i not in rowless), None)) is not None:
        piece = layout.base.pieces[piece_id] if layout.base else None
        is_mask = piece == loaded.loader.traits.default_tokens.get("mask_token", "")
        if not is_mask or piece_id > rows or parsed.model.fills_masks:
            last["in use"] = RowlessToken(None, piece_id)
        else:
            last["spare"] = RowlessToken(piece, piece_id)
    if rowless:
        by_role = _reach_by_role(loaded)
        chat = (as_text(parsed.config.values.get("chat_template")) or "")[:_LONGEST_TEMPLATE]
        for token_id, token in rowless.items():
            found = "spare" if token_id in parsed.model.placeholder_ids else _reach(token, by_role, chat)
            last[found] = RowlessToken(as_name(token.token), token_id)
    order: tuple[Reach, ...] = ("in use", "if spelled", "spare")
    reach = next((reach for reach in order if reach in last), None)
    return EmbeddingOverflowFacts(rowless_reach=reach, rowless_token=last[reach] if reach else None)


def _reach_by_role(loaded: PredictedLoads) -> dict[str, Reach]:
    """Later entries win, since one token may have several roles."""
    parsed, loader = loaded.parsed, loaded.loader
    named = {key: token.content for key, token in (parsed.config.named | parsed.legacy_map.named).items()}
    named = loader.traits.default_tokens | named
    # Pure-Python classes, such as Wav2Vec2's, append a default <s> and </s> that they never put in a text.
    framing: Reach = "if spelled" if loader.traits.takes_ids_literally else "in use"
    roles: dict[str, Reach] = {
        # The model swaps placeholders such as `image_token` for other input.
        **dict.fromkeys((key for key in named if key not in NAMED_TOKENS), "spare"),
        "mask_token": "in use" if parsed.model.fills_masks else "spare",
        "unk_token": "if spelled",
        **dict.fromkeys(("bos_token", "eos_token", "cls_token", "sep_token"), framing),
        "pad_token": "in use",
    }
    # Somebody listed these in order to use them, unless the class did, as CamemBERT's does with <unk>NOTUSED.
    unasked = {token for one in loaded.loaders for token in one.traits.default_special_tokens}
    listed: dict[str, Reach] = {
        t.content: "spare" if t.content in unasked else "in use" for t in parsed.listed
    }
    return listed | {named[key]: reach for key, reach in roles.items() if key in named}


def _reach(token: AddedToken, by_role: dict[str, Reach], chat_template: str) -> Reach:
    if token.kind == "sentinel":
        return "if spelled"
    if token.token in by_role:
        return by_role[token.token]
    is_marker = token.kind == "core" or (token.is_special and token.kind in ("lone_marker", "word"))
    return "if spelled" if is_marker and token.token not in chat_template else "in use"
