"""The facts on the chat template."""

import re

import msgspec

from tokcensus.facts.token_lookup import TokenLookup
from tokcensus.files import names
from tokcensus.parse.post_processor import read_template
from tokcensus.parse.values import as_name
from tokcensus.profiles.predicted_loads import PredictedLoads

_COMMENT = re.compile(r"\{#.*?(#\}|\Z)", re.DOTALL)


class ChatFacts(msgspec.Struct, kw_only=True):
    """The chat template"""

    is_template_only_in_file: bool | None
    """chat_template.jinja has it, and tokenizer_config.json has none"""
    doubled_bos: str | None = None
    """The BOS token, if the template writes it and encoding adds it too"""


def chat_facts(predicted: PredictedLoads, lookup: TokenLookup) -> ChatFacts:
    parsed = predicted.parsed
    is_in_config = bool(parsed.config.chat_template) if parsed.is_config_known else None
    is_only_in_file = parsed.has(names.CHAT_TEMPLATE) and (None if is_in_config is None else not is_in_config)
    facts = ChatFacts(is_template_only_in_file=False if is_in_config else is_only_in_file)
    code = _COMMENT.sub("", parsed.chat_template_file or parsed.config.chat_template or "")
    if bos := lookup.named.get("bos_token"):
        # Where the two are one token, a template that spells it out is ending its turns.
        is_spelled = bos in code and bos != lookup.named.get("eos_token")
        if (is_spelled or re.search(r"\bbos_token\b", code)) and _adds_bos(predicted, bos):
            facts.doubled_bos = as_name(bos)
    return facts


def _adds_bos(predicted: PredictedLoads, bos: str) -> bool:
    parsed = predicted.parsed
    is_asked = parsed.config.values.get("add_bos_token")
    if template := read_template(parsed.tokenizer_json):
        return any(token.content == bos for token in template.opening)
    # With no tokenizer.json, these classes add it unless they are told not to.
    by_default = re.match("(Code)?Llama|Gemma", parsed.declared_class or "") is not None
    return by_default if is_asked is None else is_asked is True
