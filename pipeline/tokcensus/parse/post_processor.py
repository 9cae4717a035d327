"""Reads which tokens the post-processor of tokenizer.json puts around a text."""

from dataclasses import dataclass, field

from tokcensus.files.json_text import JsonObject, as_int, as_list, as_object
from tokcensus.parse.steps import steps_of
from tokcensus.parse.tokenizer_json import TokenizerJson
from tokcensus.parse.values import Token, as_name

_MOST_ENTRIES = 32


@dataclass
class Template:
    """Each token has the id that the post-processor gives it, which it never looks up in the vocabulary."""

    opening: list[Token] = field(default_factory=list)
    closing: list[Token] = field(default_factory=list)
    in_pairs: list[Token] = field(default_factory=list)

    @property
    def tokens(self) -> list[Token]:
        return list(dict.fromkeys([*self.opening, *self.closing, *self.in_pairs]))


def read_template(json_file: TokenizerJson | None) -> Template | None:
    """None if there is no tokenizer.json, or it was not read so far."""
    if json_file is None or json_file.parts is None:
        return None
    template = Template()
    for step in steps_of(json_file.parts["post_processor"])[:_MOST_ENTRIES]:
        if "single" in step:
            entries = _entries(step, "single")
            text_at = next(
                (place for place, entry in enumerate(entries) if "Sequence" in as_object(entry)), 0
            )
            template.opening[:0] = _tokens(step, entries[:text_at])
            template.closing += _tokens(step, entries[text_at:])
            template.in_pairs += _tokens(step, _entries(step, "pair"))
        else:  # BertProcessing and RobertaProcessing
            template.opening[:0] = _named_pair(step.get("cls"))
            template.closing += _named_pair(step.get("sep"))
    return template


def _entries(step: JsonObject, key: str) -> list[object]:
    return as_list(step.get(key))[:_MOST_ENTRIES]


def _tokens(step: JsonObject, entries: list[object]) -> list[Token]:
    tokens = []
    for entry in map(as_object, entries):
        if name := as_name(as_object(entry.get("SpecialToken")).get("id")):
            special = as_object(as_object(step.get("special_tokens")).get(name))
            pairs = zip(_entries(special, "tokens"), _entries(special, "ids"), strict=False)
            tokens += [t for pair in pairs for t in _named_pair([*pair])] if special else [Token(name)]
    return tokens


def _named_pair(pair: object) -> list[Token]:
    match pair:
        case [str(content), token_id]:
            return [Token(as_name(content) or "", as_int(token_id))]
    return []
