"""Compares the special token ids in config.json and generation_config.json with the tokenizer's."""

import msgspec

from tokcensus.facts.token_lookup import TokenLookup
from tokcensus.files import names
from tokcensus.parse.model_info import SpecialIds
from tokcensus.parse.post_processor import read_template
from tokcensus.parse.values import as_name
from tokcensus.profiles.predicted_loads import PredictedLoads

_TOKENS_OF_ROLE = {"forced_eos": ["eos"], "decoder_start": ["bos", "cls", "pad", "eos"]}


class MismatchedId(msgspec.Struct):
    file: str
    role: str
    written_id: int
    written_token: str | None
    is_text: bool | None
    token: str | None
    token_id: int
    is_token_listed: bool


class SpecialIdFacts(msgspec.Struct, kw_only=True):
    """Special ids in the model's files"""

    generation_file: str | None
    """The file that generation takes its ids from; null if the model generates no text"""
    other_special_ids: list[MismatchedId]
    """Ids that are not the tokenizer's: `file`, `role` (such as `bos` or `forced_eos`), `written_id`, its
    `written_token` and whether that `is_text`, the tokenizer's `token` and `token_id`, and whether the file
    lists that too (`is_token_listed`)"""
    unchecked_id_files: list[str]
    """The model's files whose special ids could not all be compared"""
    closing_ids: list[int]
    """The ids that the post-processor puts after a text, or else that of `sep_token`"""


def special_id_facts(predicted: PredictedLoads, lookup: TokenLookup) -> SpecialIdFacts:
    parsed, model = predicted.parsed, predicted.parsed.model
    files = {names.MODEL_CONFIG: model.special_ids, names.GENERATION_CONFIG: model.generation_ids}
    if model.has_own_output_ids:
        files = {}
    others, unchecked = [], []
    for file, ids in files.items():
        if parsed.has(file) is None or file in parsed.unread or parsed.is_damaged(file):
            unchecked.append(file)
        for role in SpecialIds.__struct_fields__:
            found = _mismatched_ids(lookup, file, role, getattr(ids, role))
            others += found or []
            if found is None or (getattr(ids, role) and not parsed.is_config_known):
                unchecked.append(file)
    return SpecialIdFacts(
        generation_file=_generation_file(predicted),
        other_special_ids=others,
        unchecked_id_files=sorted(set(unchecked)),
        closing_ids=_closing_ids(predicted, lookup),
    )


def _mismatched_ids(
    lookup: TokenLookup, file: str, role: str, ids: tuple[int, ...]
) -> list[MismatchedId] | None:
    keys = (f"{name}_token" for name in _TOKENS_OF_ROLE.get(role, [role]))
    token = next(filter(None, map(lookup.named.get, keys)), None)
    if role == "decoder_start":  # any special token may rightly start the output
        ids = tuple(i for i in ids if lookup.is_text(i) is not False)
    if not ids or token is None:
        return []
    if (own := lookup.id_of(token)) is None:
        return [] if lookup.has_vocabulary else None
    return [
        MismatchedId(file, role, i, as_name(found), lookup.is_text(i), as_name(token), own, own in ids)
        for i in ids
        if i != own and (found := lookup.token_at(i)) != token  # a vocabulary may hold a piece twice
    ]


def _generation_file(predicted: PredictedLoads) -> str | None:
    parsed = predicted.parsed
    if parsed.model.has_own_output_ids or not parsed.model.may_generate:
        return None
    return names.MODEL_CONFIG if parsed.has(names.GENERATION_CONFIG) is False else names.GENERATION_CONFIG


def _closing_ids(predicted: PredictedLoads, lookup: TokenLookup) -> list[int]:
    template = read_template(predicted.parsed.tokenizer_json)
    ids = [token.id for token in template.closing] if template else []
    return [i for i in ids or [lookup.id_of(lookup.named.get("sep_token", ""))] if i is not None]
