"""Finds the tokens on which a folder's files contradict each other or the vocabulary."""

import msgspec

from tokcensus.files import names
from tokcensus.parse.values import Token
from tokcensus.profiles.loader import Loader, current_loaders
from tokcensus.profiles.predicted_loads import PredictedLoads


class TokenConflict(msgspec.Struct):
    file: str
    token: str
    written_id: int | None
    expected_id: int | None = None


class ConflictFacts(msgspec.Struct, kw_only=True):
    """Contradictions, each a list of `file`, `token`, `written_id` and `expected_id`"""

    tokens_only_in_added_tokens: list[TokenConflict] | None
    """Tokens of an added_tokens.json that no loader reads"""
    disagreeing_ids: list[TokenConflict] | None
    """Tokens that the config numbers otherwise than tokenizer.json"""
    id_gaps: list[TokenConflict] | None
    """Tokens whose written id follows an unused one"""
    taken_ids: list[TokenConflict] | None
    """New tokens whose written id belongs to a piece of the vocabulary"""
    out_of_step_added_tokens: list[TokenConflict] | None
    """Tokens of added_tokens.json that do not number on from the vocabulary"""


def conflict_facts(loaded: PredictedLoads) -> ConflictFacts:
    return ConflictFacts(
        tokens_only_in_added_tokens=_only_in_added_tokens(loaded),
        disagreeing_ids=_disagreeing(loaded),
        id_gaps=_gaps(loaded),
        taken_ids=_taken(loaded),
        out_of_step_added_tokens=_out_of_step(loaded),
    )


def dropped_json_tokens(loaded: PredictedLoads, loader: Loader) -> list[TokenConflict] | None:
    parsed = loaded.parsed
    if _lacks(loaded, names.TOKENIZER_CONFIG, names.TOKENIZER_JSON):
        return None
    if parsed.tokenizer_json is None or not parsed.has_decoder:
        return []
    kept = {token.content for token in [*parsed.numbered_tokens, *parsed.named]}.union(loader.appended)
    strays: list[Token] | None = [token for token in parsed.json_tokens if token.content not in kept]
    if strays and loader.choice.doubt:
        return None
    if loader.traits.keeps_json_tokens or names.TOKENIZER_JSON not in loader.source.files:
        return []
    if vocabulary := parsed.tokenizer_json.vocabulary:
        strays = [token for token in strays or [] if token.content not in vocabulary.ids]
    else:
        strays = _outside_vocabulary(loaded, strays or [])
    return None if strays is None else [TokenConflict(names.TOKENIZER_JSON, t.content, t.id) for t in strays]


def dropped_tokens(loaded: PredictedLoads) -> set[str]:
    """Those that a file lists, and that a current release is known to load without."""
    current = current_loaders(loaded.loaders)
    found = [_only_in_added_tokens(loaded), *(dropped_json_tokens(loaded, loader) for loader in current)]
    return {conflict.token for conflicts in found for conflict in conflicts or ()}


def _lacks(loaded: PredictedLoads, *files: str) -> bool:
    parsed = loaded.parsed
    return any(parsed.has(file) is None or parsed.is_damaged(file) for file in files)


def _outside_vocabulary(loaded: PredictedLoads, tokens: list[Token]) -> list[Token] | None:
    base, size = loaded.layout.base, loaded.layout.base_size
    if base is not None:
        return [token for token in tokens if token.content not in base.ids]
    if size is not None:
        return [token for token in tokens if (token.id or 0) >= size]
    return None if tokens else []


def _misnumbered(loaded: PredictedLoads, token: Token) -> TokenConflict:
    file = loaded.parsed.written[token.content][1]
    return TokenConflict(file, token.content, token.id, loaded.layout.added.get(token.content))


def _only_in_added_tokens(loaded: PredictedLoads) -> list[TokenConflict] | None:
    parsed, base = loaded.parsed, loaded.layout.base
    if _lacks(loaded, names.TOKENIZER_CONFIG, names.ADDED_TOKENS):
        return None
    kept = {token.content for token in [*parsed.numbered_tokens, *parsed.json_tokens, *parsed.named]}
    kept.update(loaded.loader.appended)
    return [
        TokenConflict(names.ADDED_TOKENS, token.content, token.id)
        for token in parsed.added_tokens
        if parsed.has_decoder
        and token.content not in kept
        and (base is None or token.content not in base.ids)
    ]


def _disagreeing(loaded: PredictedLoads) -> list[TokenConflict] | None:
    if _lacks(loaded, names.TOKENIZER_CONFIG, names.TOKENIZER_JSON):
        return None
    in_json = {token.content: token.id for token in loaded.parsed.json_tokens}
    return [
        TokenConflict(names.TOKENIZER_CONFIG, token.content, token.id, in_json[token.content])
        for token in loaded.parsed.config.decoder or []
        if in_json.get(token.content, token.id) != token.id
    ]


def _gaps(loaded: PredictedLoads) -> list[TokenConflict] | None:
    size = loaded.layout.base_size
    if size is None:
        return None
    # Tokens that only tokenizer.json or the loader adds fill ids too.
    filled = {*loaded.layout.added.values()} if loaded.loader.traits.takes_ids_literally else set()
    filled.update(token.id for token in [*loaded.parsed.numbered_tokens, *loaded.parsed.json_tokens])
    return [
        _misnumbered(loaded, token)
        for token in _outside_vocabulary(loaded, loaded.parsed.numbered_tokens) or []
        if token.id is not None and token.id > size and token.id - 1 not in filled
    ]


def _taken(loaded: PredictedLoads) -> list[TokenConflict] | None:
    base = loaded.layout.base
    if base is None:
        # tokenizer.json numbers its own tokens against its vocabulary, so those cannot collide with it.
        in_json = {(token.content, token.id) for token in loaded.parsed.json_tokens}
        is_vouched = in_json and all(
            (token.content, token.id) in in_json for token in loaded.parsed.numbered_tokens
        )
        return [] if is_vouched else None
    return [
        _misnumbered(loaded, token)
        for token in loaded.parsed.numbered_tokens
        if token.content not in base.ids and token.id is not None and token.id < len(base.pieces)
    ]


def _out_of_step(loaded: PredictedLoads) -> list[TokenConflict] | None:
    """Before 4.34, added_tokens.json had to number on from the end of the vocabulary."""
    parsed, size = loaded.parsed, loaded.layout.base_size
    if _lacks(loaded, names.ADDED_TOKENS) or (parsed.added_tokens and size is None):
        return None
    start = (size or 0) + (loaded.loader.extra_ids if loaded.loader.is_byt5 else 0)
    return [
        TokenConflict(names.ADDED_TOKENS, token.content, token.id, start + offset)
        for offset, token in enumerate(parsed.added_tokens)
        if token.id != start + offset
    ]
