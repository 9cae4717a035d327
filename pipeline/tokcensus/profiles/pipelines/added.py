"""The added tokens of a loaded tokenizer, with the flags that decide where each is matched."""

from tokcensus.parse.folder import ParsedFolder
from tokcensus.parse.values import TOKEN_FLAGS, Token
from tokcensus.parse.vocabulary import SentencePieceSpec
from tokcensus.profiles.id_replay import Layout, numbered_tokens
from tokcensus.profiles.loader import Loader
from tokcensus.profiles.recipes import Recipe


def named_tokens(parsed: ParsedFolder, loader: Loader) -> dict[str, Token]:
    """By the name of the setting. A setting of null takes the class's default away."""
    values = parsed.config.values | parsed.legacy_map.values
    defaults = {key: Token(content) for key, content in loader.traits.default_tokens.items()}
    named = defaults | parsed.config.named | parsed.legacy_map.named
    return {key: token for key, token in named.items() if values.get(key, "") is not None}


def added_with_flags(
    parsed: ParsedFolder, loader: Loader, recipe: Recipe, layout: Layout, spec: SentencePieceSpec | None
) -> dict[str, Token]:
    named = named_tokens(parsed, loader)
    special = {*(token.content for token in named.values()), *loader.appended}

    tokens = {
        piece: Token(piece, None, kind == "control", False)
        for kind in recipe.added_pieces
        for piece in (spec.pieces_by_type[kind] if spec else ())
    }
    tokens |= {token.content: token for token in numbered_tokens(parsed, loader)}
    for key, token in named.items():
        if token == Token(token.content) and (flags := recipe.token_flags.get(key)):
            token = Token(token.content, None, *(flag in flags for flag in TOKEN_FLAGS))
        tokens.setdefault(token.content, token)
    listed = {token.content: token for token in parsed.listed}
    for content in loader.appended:
        tokens.setdefault(content, listed.get(content) or Token(content))

    ids = _ids(list(tokens), layout)
    return {content: _settled(token, ids[content], content in special) for content, token in tokens.items()}


def _ids(contents: list[str], layout: Layout) -> dict[str, int | None]:
    """The layout has the tokens that the files name. A class's defaults may come on top."""
    if layout.base is None:
        return {content: layout.added.get(content) for content in contents}
    ids = {content: layout.added.get(content, layout.base.ids.get(content)) for content in contents}
    if None not in ids.values():
        return ids
    beyond = [content for content in contents if content not in layout.base.ids]
    return ids | {content: number for number, content in enumerate(beyond, len(layout.base.pieces))}


def _settled(token: Token, token_id: int | None, is_named: bool) -> Token:
    is_special = bool(token.is_special or is_named)
    is_normalized = not is_special if token.is_normalized is None else token.is_normalized
    strips = bool(token.strips_left), bool(token.strips_right), bool(token.is_single_word)
    return Token(token.content, token_id, is_special, is_normalized, *strips)
