"""The facts on a tokenizer's added tokens, and on how its ids fit the model."""

import msgspec

from tokcensus.facts.conflicts import dropped_tokens
from tokcensus.facts.family import DONUT_BASE_PROMPTS
from tokcensus.facts.token_kinds import AddedToken
from tokcensus.files import names
from tokcensus.files.records import digest
from tokcensus.parse.folder import ParsedFolder
from tokcensus.profiles.predicted_loads import PredictedLoads


class TokenFacts(msgspec.Struct, kw_only=True):
    """Tokens and ids"""

    token_set_id: str
    """Joins to `token_sets` and `tag_names`"""
    added_token_count: int
    """Rows in `tokens`"""
    added_tokens_source: str | None
    """The file that transformers takes the added tokens from"""
    vocabulary_size: int | None
    """The size of the base vocabulary, before tokens are added"""
    highest_id: int | None
    """The tokenizer's last id"""
    last_token: str | None
    """The added token with the highest id"""
    last_token_id: int | None
    """Its id"""
    custom_token_count: int
    """Added tokens other than core tokens, sentinels and Donut's base tokens, whatever the base has"""
    custom_first_id: int | None
    """The lowest id of those"""
    custom_last_id: int | None
    """The highest id of those"""
    tag_pair_count: int
    """Names that the files list with both `<name>` and `</name>`; `<s>` is no pair"""
    fields: list[str]
    """The names of the paired tags, without `s_`. Tags that 4.57 or 5 drops as it loads are left out"""
    schema_id: str | None
    """Equal for the same fields"""
    class_tokens: list[str]
    """The `<x/>` tokens other than `<sep/>`"""


class PromptFacts(msgspec.Struct, kw_only=True):
    """Where generation starts"""

    task_prompt: str | None
    """Donut only: the likely prompt"""
    task_prompt_basis: str | None
    """Donut only: how the prompt was inferred"""
    start_id: int | None
    """`decoder_start_token_id` in config.json"""
    start_token: str | None
    """The added token with that id"""
    generation_start_id: int | None
    """`decoder_start_token_id` in generation_config.json"""


def token_facts(predicted: PredictedLoads, tokens: list[AddedToken], token_set_id: str) -> TokenFacts:
    openers = [token for token in tokens if token.kind == "open_tag"]
    dropped = dropped_tokens(predicted)
    fields = sorted({t.name or "" for t in openers if dropped.isdisjoint((t.token, f"</{t.token[1:]}"))})
    base_tokens = DONUT_BASE_PROMPTS | {"<sep/>"} if predicted.family == "donut" else frozenset()
    custom = [
        token for token in tokens if token.kind not in ("core", "sentinel") and token.token not in base_tokens
    ]
    custom_ids = [token.token_id for token in custom if token.token_id is not None]
    last = next((token for token in reversed(tokens) if token.token_id is not None), None)
    return TokenFacts(
        token_set_id=token_set_id,
        added_token_count=len(tokens),
        added_tokens_source=_added_tokens_source(predicted.parsed),
        vocabulary_size=predicted.layout.base_size,
        highest_id=predicted.layout.highest_id,
        last_token=last.token if last else None,
        last_token_id=last.token_id if last else None,
        custom_token_count=len(custom),
        custom_first_id=min(custom_ids, default=None),
        custom_last_id=max(custom_ids, default=None),
        tag_pair_count=len(openers),
        fields=fields,
        schema_id=digest(fields) if fields else None,
        class_tokens=[t.token for t in custom if t.kind == "self_closing_tag" and t.token != "<sep/>"],
    )


def _added_tokens_source(parsed: ParsedFolder) -> str | None:
    if parsed.has_decoder:
        return names.TOKENIZER_CONFIG
    files = (names.TOKENIZER_JSON, names.ADDED_TOKENS, names.SPECIAL_TOKENS_MAP, names.TOKENIZER_CONFIG)
    return next((name for name in files if name in parsed.present), None)


def prompt_facts(predicted: PredictedLoads, tokens: list[AddedToken]) -> PromptFacts:
    model = predicted.parsed.model
    by_id = {token.token_id: token.token for token in tokens if token.token_id is not None}
    start_token = None if model.start_id is None else by_id.get(model.start_id)
    generation_token = None if model.generation_start_id is None else by_id.get(model.generation_start_id)
    open_only = [t.token for t in tokens if t.kind == "task_prompt" and t.token not in DONUT_BASE_PROMPTS]
    candidates = [
        (start_token, "start id in config.json"),
        (generation_token, "start id in generation_config.json"),
        (open_only[0] if len(open_only) == 1 else None, "the only unpaired task tag"),
    ]
    if model.unread:  # its start id would outrank the other signs
        candidates = []
    prompt, basis = next(((token, why) for token, why in candidates if token), (None, "unknown"))
    is_donut = predicted.family == "donut"
    return PromptFacts(
        task_prompt=prompt if is_donut else None,
        task_prompt_basis=basis if is_donut else None,
        start_id=model.start_id,
        start_token=start_token,
        generation_start_id=model.generation_start_id,
    )
