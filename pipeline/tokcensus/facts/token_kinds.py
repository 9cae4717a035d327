"""Sorts the added tokens into kinds: core, sentinel, tag, prompt, marker or word."""

import re
from collections.abc import Container

import msgspec

from tokcensus.parse.values import SENTINEL, Token
from tokcensus.profiles.predicted_loads import PredictedLoads

CORE_TOKENS = frozenset(
    {"<s>", "</s>", "<pad>", "<unk>", "<mask>", "<cls>", "<sep>", "<bos>", "<eos>", "<|endoftext|>"}
    | {"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "[BOS]", "[EOS]"}
)
_ANGLED = re.compile(r"<(/?)(.+)>", re.DOTALL)
_BRACKETED = re.compile(r"\[.+\]|<[^<>]+>", re.DOTALL)


class AddedToken(msgspec.Struct, frozen=True):
    token: str
    """The token's text"""
    token_id: int | None
    """The id after loading; null if it is dropped or no file gives it"""
    written_id: int | None
    """The id that the files write"""
    kind: str
    """`core`, `sentinel`, `open_tag`, `close_tag`, `self_closing_tag`, `task_prompt`, `lone_marker` or
    `word`"""
    style: str | None
    """For tags and markers: `<s_x>`, `<x>`, `<x/>`, `task prompt` or `lone marker`"""
    name: str | None
    """For tags and markers: the text inside"""
    is_paired: bool
    """The other half of the tag is a token too"""
    is_special: bool | None
    """Saved as a special token, which decoding can skip"""
    is_normalized: bool | None
    """Saved as a token that is matched after the text is normalized"""


def added_tokens(predicted: PredictedLoads) -> list[AddedToken]:
    """Every token that a file adds or names, or that the class adds by default."""
    parsed, layout = predicted.parsed, predicted.layout
    special = [*parsed.named, *parsed.listed]
    tokens = {content: Token(content, is_special=True) for content in layout.added}
    tokens |= {token.content: token._replace(is_special=True) for token in special}
    special_names = {token.content for token in special}
    for content, (token, _) in parsed.written.items():
        is_special = content in special_names or bool(token.is_special)
        tokens[content] = token if is_special == token.is_special else token._replace(is_special=is_special)

    named = {token.content for token in parsed.named}
    rows = []
    for content, token in tokens.items():
        kind, style, name, is_paired = _classify(content, tokens, named)
        token_id = layout.added.get(content, layout.base.ids.get(content) if layout.base else None)
        rows.append(
            AddedToken(
                content,
                token_id,
                token.id,
                kind,
                style,
                name,
                is_paired,
                token.is_special,
                token.is_normalized,
            )
        )
    return sorted(rows, key=lambda row: (row.token_id is None, row.token_id or 0, row.token))


def _classify(
    token: str, others: Container[str], named: Container[str]
) -> tuple[str, str | None, str | None, bool]:
    """Kind, tag style, name, and whether the other half is there."""
    if SENTINEL.fullmatch(token):
        return "sentinel", None, None, False
    angled = _ANGLED.fullmatch(token)
    is_closer, inner = (bool(angled[1]), angled[2]) if angled else (False, "")
    is_donut_style = inner.startswith("s_") and len(inner) > 2
    style, name = ("<s_x>", inner[2:]) if is_donut_style else ("<x>", inner)

    if inner and inner != "s" and (f"<{inner}>" if is_closer else f"</{inner}>") in others:
        return "close_tag" if is_closer else "open_tag", style, name, True
    if token in CORE_TOKENS or (token in named and not is_donut_style):
        return "core", None, None, False
    if is_closer:
        return "close_tag", style, name, False
    if len(inner) > 1 and inner.endswith("/"):
        return "self_closing_tag", "<x/>", inner[:-1], False
    if is_donut_style:
        return "task_prompt", "task prompt", name, False
    if angled or _BRACKETED.fullmatch(token):
        return "lone_marker", "lone marker", token[1:-1], False
    return "word", None, None, False
