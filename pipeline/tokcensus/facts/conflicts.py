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
    """Tokens that the config gives another id than tokenizer.json does"""
    id_gaps: list[TokenConflict] | None
    """Tokens whose written id follows an unused one"""
    taken_ids: list[TokenConflict] | None
    """New tokens whose written id belongs to a piece of the vocabulary"""
    out_of_step_added_tokens: list[TokenConflict] | None
    """Tokens of added_tokens.json whose ids do not continue from the vocabulary"""


def conflict_facts(predicted: PredictedLoads) -> ConflictFacts:
    return ConflictFacts(
        tokens_only_in_added_tokens=_only_in_added_tokens(predicted),
        disagreeing_ids=_disagreeing(predicted),
        id_gaps=_gaps(predicted),
        taken_ids=_taken(predicted),
        out_of_step_added_tokens=_out_of_step(predicted),
    )


def dropped_json_tokens(predicted: PredictedLoads, loader: Loader) -> list[TokenConflict] | None:
    parsed = predicted.parsed
    if _is_unknown(predicted, names.TOKENIZER_CONFIG, names.TOKENIZER_JSON):
        return None
    if parsed.tokenizer_json is None or not parsed.has_decoder:
        return []
    kept = {token.content for token in [*parsed.numbered_tokens, *parsed.named]}.union(loader.appended)
    unlisted: list[Token] | None = [token for token in parsed.json_tokens if token.content not in kept]
    if unlisted and loader.choice.doubt:
        return None
    if loader.traits.keeps_json_tokens or names.TOKENIZER_JSON not in loader.source.files:
        return []
    if vocabulary := parsed.tokenizer_json.vocabulary:
        unlisted = [token for token in unlisted or [] if token.content not in vocabulary.ids]
    else:
        unlisted = _outside_vocabulary(predicted, unlisted or [])
    return (
        None if unlisted is None else [TokenConflict(names.TOKENIZER_JSON, t.content, t.id) for t in unlisted]
    )


def dropped_tokens(predicted: PredictedLoads) -> set[str]:
    """The tokens that a file lists and a current release is known to drop."""
    current = current_loaders(predicted.loaders)
    found = [
        _only_in_added_tokens(predicted),
        *(dropped_json_tokens(predicted, loader) for loader in current),
    ]
    return {conflict.token for conflicts in found for conflict in conflicts or ()}


def _is_unknown(predicted: PredictedLoads, *files: str) -> bool:
    """Whether any of these files is damaged, or may exist without having been seen."""
    parsed = predicted.parsed
    return any(parsed.has(file) is None or parsed.is_damaged(file) for file in files)


def _outside_vocabulary(predicted: PredictedLoads, tokens: list[Token]) -> list[Token] | None:
    base, size = predicted.layout.base, predicted.layout.base_size
    if base is not None:
        return [token for token in tokens if token.content not in base.ids]
    if size is not None:
        return [token for token in tokens if (token.id or 0) >= size]
    return None if tokens else []


def _misnumbered(predicted: PredictedLoads, token: Token) -> TokenConflict:
    file = predicted.parsed.written[token.content][1]
    return TokenConflict(file, token.content, token.id, predicted.layout.added.get(token.content))


def _only_in_added_tokens(predicted: PredictedLoads) -> list[TokenConflict] | None:
    parsed, base = predicted.parsed, predicted.layout.base
    if _is_unknown(predicted, names.TOKENIZER_CONFIG, names.ADDED_TOKENS):
        return None
    kept = {token.content for token in [*parsed.numbered_tokens, *parsed.json_tokens, *parsed.named]}
    kept.update(predicted.loader.appended)
    return [
        TokenConflict(names.ADDED_TOKENS, token.content, token.id)
        for token in parsed.added_tokens
        if parsed.has_decoder
        and token.content not in kept
        and (base is None or token.content not in base.ids)
    ]


def _disagreeing(predicted: PredictedLoads) -> list[TokenConflict] | None:
    if _is_unknown(predicted, names.TOKENIZER_CONFIG, names.TOKENIZER_JSON):
        return None
    in_json = {token.content: token.id for token in predicted.parsed.json_tokens}
    return [
        TokenConflict(names.TOKENIZER_CONFIG, token.content, token.id, in_json[token.content])
        for token in predicted.parsed.config.decoder or []
        if in_json.get(token.content, token.id) != token.id
    ]


def _gaps(predicted: PredictedLoads) -> list[TokenConflict] | None:
    size = predicted.layout.base_size
    if size is None:
        return None
    # Tokens that only tokenizer.json or the loader adds fill ids too.
    filled = {*predicted.layout.added.values()} if predicted.loader.traits.takes_ids_literally else set()
    filled.update(token.id for token in [*predicted.parsed.numbered_tokens, *predicted.parsed.json_tokens])
    return [
        _misnumbered(predicted, token)
        for token in _outside_vocabulary(predicted, predicted.parsed.numbered_tokens) or []
        if token.id is not None and token.id > size and token.id - 1 not in filled
    ]


def _taken(predicted: PredictedLoads) -> list[TokenConflict] | None:
    base = predicted.layout.base
    if base is None:
        # tokenizer.json numbers its own tokens against its vocabulary, so those cannot collide with it.
        in_json = {(token.content, token.id) for token in predicted.parsed.json_tokens}
        is_confirmed = in_json and all(
            (token.content, token.id) in in_json for token in predicted.parsed.numbered_tokens
        )
        return [] if is_confirmed else None
    return [
        _misnumbered(predicted, token)
        for token in predicted.parsed.numbered_tokens
        if token.content not in base.ids and token.id is not None and token.id < len(base.pieces)
    ]


def _out_of_step(predicted: PredictedLoads) -> list[TokenConflict] | None:
    """Before 4.34, added_tokens.json had to continue from the end of the vocabulary."""
    parsed, size = predicted.parsed, predicted.layout.base_size
    if _is_unknown(predicted, names.ADDED_TOKENS) or (parsed.added_tokens and size is None):
        return None
    start = (size or 0) + (predicted.loader.extra_ids if predicted.loader.is_byt5 else 0)
    return [
        TokenConflict(names.ADDED_TOKENS, token.content, token.id, start + offset)
        for offset, token in enumerate(parsed.added_tokens)
        if token.id != start + offset
    ]
