"""Compares the post-processor of tokenizer.json with the vocabulary and the config."""

import msgspec

from tokcensus.facts.token_lookup import TokenLookup
from tokcensus.files import names
from tokcensus.parse.post_processor import Template, read_template
from tokcensus.parse.values import Evidence, Token, as_name
from tokcensus.profiles.predicted_loads import PredictedLoads


class StaleId(msgspec.Struct):
    token: str
    written_id: int | None
    written_token: str | None
    token_id: int | None
    is_renamed: bool


class TemplateFacts(msgspec.Struct, kw_only=True):
    """The post-processor of tokenizer.json"""

    stale_template_ids: list[StaleId] | None = None
    """Tokens that it gives another id than the vocabulary does: `token`, `written_id`, its `written_token`,
    the true `token_id`, and whether a special token has merely taken the id over (`is_renamed`)"""
    template_conflicts: list[Evidence] | None = None
    """Where it adds another first or last token than tokenizer_config.json asks for"""


def template_facts(predicted: PredictedLoads, lookup: TokenLookup) -> TemplateFacts:
    parsed = predicted.parsed
    if parsed.has(names.TOKENIZER_JSON) is False:
        return TemplateFacts(stale_template_ids=[], template_conflicts=[])
    if (template := read_template(parsed.tokenizer_json)) is None:
        return TemplateFacts()
    return TemplateFacts(
        stale_template_ids=_stale_ids(template, lookup),
        template_conflicts=_conflicts_with_config(predicted, template, lookup)
        if parsed.is_config_known
        else None,
    )


def _stale_ids(template: Template, lookup: TokenLookup) -> list[StaleId] | None:
    stale, has_unknown = [], False
    for token in template.tokens:
        own = lookup.id_of(token.content)
        found = None if token.id is None else lookup.token_at(token.id)
        if token.id is not None and (own == token.id or found == token.content):
            continue
        if own is None and token.id is not None and not lookup.has_vocabulary:
            has_unknown = True
        else:
            is_renamed = own is None and found is not None and not lookup.is_text(token.id or 0)
            stale.append(StaleId(token.content, token.id, as_name(found), own, is_renamed))
    return None if has_unknown and not stale else stale


def _conflicts_with_config(
    predicted: PredictedLoads, template: Template, lookup: TokenLookup
) -> list[Evidence]:
    # A token with another role, such as [SEP] or a language code, is there on purpose.
    known = {*lookup.named.values(), *(token.content for token in predicted.parsed.listed)}
    found = []
    for role, added in (("bos", template.opening), ("eos", template.closing)):
        wanted = lookup.named.get(f"{role}_token")
        if wanted is None:
            continue
        switch, shown = f"add_{role}_token", " ".join(token.content for token in added) or "nothing"
        is_asked = predicted.parsed.config.values.get(switch)
        if _includes(added, wanted, lookup):
            if is_asked is False:
                found.append(Evidence(names.TOKENIZER_JSON, switch, shown, "nothing"))
        elif is_asked is True or (added and known.isdisjoint(token.content for token in added)):
            key = switch if is_asked is True else f"{role}_token"
            found.append(Evidence(names.TOKENIZER_JSON, key, shown, as_name(wanted)))
    if not template.tokens and lookup.named.keys() >= {"cls_token", "sep_token"}:
        found.append(
            Evidence(names.TOKENIZER_JSON, "cls_token", "nothing", as_name(lookup.named["cls_token"]))
        )
    return found


def _includes(added: list[Token], token: str, lookup: TokenLookup) -> bool:
    token_id = lookup.id_of(token)
    return any(other.content == token or (token_id is not None and other.id == token_id) for other in added)
