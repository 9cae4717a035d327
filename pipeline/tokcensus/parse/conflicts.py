"""Finds the tokens on which a folder's files contradict each other or the vocabulary."""

from typing import Any

from tokcensus.files import names
from tokcensus.parse.loaded import Loaded
from tokcensus.parse.loaders import BYT5
from tokcensus.parse.values import Token

_EXAMPLES = 5


def examples(items: list[str]) -> str:
    """A few of the offending values, for a message; empty when there are none."""
    shown = ", ".join(item[:80] for item in items[:_EXAMPLES])
    return shown if len(items) <= _EXAMPLES else f"{shown} and {len(items) - _EXAMPLES:,} more"


def conflict_facts(loaded: Loaded) -> dict[str, Any]:
    """Each value is a list of offenders as text: empty for none, None where the files cannot tell."""
    found = {
        "tokens_only_in_json": _only_in_json(loaded),
        "tokens_only_in_added_tokens": _only_in_added_tokens(loaded),
        "disagreeing_ids": _disagreeing(loaded),
        "id_gaps": _gaps(loaded),
        "taken_ids": _taken(loaded),
        "out_of_step_added_tokens": _out_of_step(loaded),
    }
    return {fact: None if items is None else examples(items) for fact, items in found.items()}


def _lacks(loaded: Loaded, *files: str) -> bool:
    saved = loaded.saved
    return any(saved.has(file) is None or saved.is_damaged(file) for file in files)


def _outside_vocabulary(loaded: Loaded, tokens: list[Token]) -> list[Token] | None:
    base, size = loaded.layout.base, loaded.layout.base_size
    if base is not None:
        return [token for token in tokens if token.content not in base.ids]
    if size is not None:
        return [token for token in tokens if (token.id or 0) >= size]
    return None if tokens else []


def _only_in_json(loaded: Loaded) -> list[str] | None:
    saved = loaded.saved
    if _lacks(loaded, names.TOKENIZER_CONFIG, names.TOKENIZER_JSON):
        return None
    kept = {token.content for token in [*saved.numbered_tokens, *saved.named]}.union(loaded.v5.appended)
    strays = [token for token in saved.json_tokens if saved.has_decoder and token.content not in kept]
    vocabulary = saved.tokenizer_json and saved.tokenizer_json.vocabulary
    if vocabulary:
        return [token.content for token in strays if token.content not in vocabulary.ids]
    outside = _outside_vocabulary(loaded, strays)
    return None if outside is None else [token.content for token in outside]


def _only_in_added_tokens(loaded: Loaded) -> list[str] | None:
    saved, base = loaded.saved, loaded.layout.base
    if _lacks(loaded, names.TOKENIZER_CONFIG, names.ADDED_TOKENS):
        return None
    kept = {token.content for token in [*saved.numbered_tokens, *saved.json_tokens, *saved.named]}
    kept.update(loaded.loader.appended)
    strays = [token.content for token in saved.added_tokens if token.content not in kept]
    return (
        [content for content in strays if base is None or content not in base.ids]
        if saved.has_decoder
        else []
    )


def _disagreeing(loaded: Loaded) -> list[str] | None:
    if _lacks(loaded, names.TOKENIZER_CONFIG, names.TOKENIZER_JSON):
        return None
    in_json = {token.content: token.id for token in loaded.saved.json_tokens}
    return [
        f"{token.content} ({token.id} against {in_json[token.content]})"
        for token in loaded.saved.config.decoder or []
        if in_json.get(token.content, token.id) != token.id
    ]


def _gaps(loaded: Loaded) -> list[str] | None:
    size = loaded.layout.base_size
    if size is None:
        return None
    # Tokens that only tokenizer.json or the loader adds fill ids too.
    filled = {*loaded.layout.added.values()} if loaded.loader.tokenizer_class == BYT5 else set()
    filled.update(token.id for token in [*loaded.saved.numbered_tokens, *loaded.saved.json_tokens])
    return [
        f"{token.content} at {token.id}"
        for token in _outside_vocabulary(loaded, loaded.saved.numbered_tokens) or []
        if token.id is not None and token.id > size and token.id - 1 not in filled
    ]


def _taken(loaded: Loaded) -> list[str] | None:
    base = loaded.layout.base
    if base is None:
        # tokenizer.json numbers its own tokens against its vocabulary, so those cannot collide with it.
        in_json = {(token.content, token.id) for token in loaded.saved.json_tokens}
        is_vouched = in_json and all(
            (token.content, token.id) in in_json for token in loaded.saved.numbered_tokens
        )
        return [] if is_vouched else None
    return [
        f"{token.content} at {token.id}"
        for token in loaded.saved.numbered_tokens
        if token.content not in base.ids and token.id is not None and token.id < len(base.pieces)
    ]


def _out_of_step(loaded: Loaded) -> list[str] | None:
    """Before 4.34, added_tokens.json had to number on from the end of the vocabulary."""
    saved, size = loaded.saved, loaded.layout.base_size
    if _lacks(loaded, names.ADDED_TOKENS) or (saved.added_tokens and size is None):
        return None
    start = (size or 0) + (loaded.loader.extra_ids if loaded.loader.tokenizer_class == BYT5 else 0)
    return [
        f"{token.content} at {token.id}, not {start + offset}"
        for offset, token in enumerate(saved.added_tokens)
        if token.id != start + offset
    ]
