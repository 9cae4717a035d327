"""The facts on which tokens have the special roles, such as EOS and padding."""

import msgspec

from tokcensus.facts.token_lookup import TokenLookup
from tokcensus.files import names
from tokcensus.parse.values import as_name
from tokcensus.profiles.predicted_loads import PredictedLoads

# What vocabularies call the token of each role.
_USUAL_NAMES = {
    "bos_token": ("<s>", "<bos>", "[BOS]", "<|begin_of_text|>", "<|startoftext|>"),
    "eos_token": ("</s>", "<eos>", "[EOS]", "<|end_of_text|>", "<|endoftext|>"),
    "pad_token": ("<pad>", "[PAD]", "<|pad|>"),
    "unk_token": ("<unk>", "[UNK]"),
    "cls_token": ("[CLS]", "<cls>", "<s>"),
    "sep_token": ("[SEP]", "<sep>", "</s>"),
    "mask_token": ("<mask>", "[MASK]"),
}


class MisnamedToken(msgspec.Struct):
    key: str
    token: str | None
    token_id: int
    own_token: str | None
    own_id: int


class RoleFacts(msgspec.Struct, kw_only=True):
    """Special tokens"""

    eos_token: str | None
    """As the configs name it, or else the class"""
    eos_id: int | None
    """Its id"""
    pad_token: str | None
    """As the configs name it, or else the class"""
    unknown_text_id: int | None
    """The id that tokenizer.json gives to text that it cannot spell; null if it spells all in bytes"""
    misnamed_tokens: list[MisnamedToken] | None
    """Roles (`key`) whose `token` is not in the vocabulary or has no embedding row, while the vocabulary has
    a token for that role: `token_id`, `own_token` and `own_id`"""


def role_facts(predicted: PredictedLoads, lookup: TokenLookup) -> RoleFacts:
    parsed, eos = predicted.parsed, lookup.named.get("eos_token")
    is_known = lookup.has_vocabulary and parsed.is_config_known
    return RoleFacts(
        eos_token=as_name(eos),
        eos_id=lookup.id_of(eos) if eos else None,
        pad_token=as_name(lookup.named.get("pad_token")),
        unknown_text_id=_unknown_text_id(predicted, lookup),
        misnamed_tokens=_misnamed(predicted, lookup) if is_known else None,
    )


def _unknown_text_id(predicted: PredictedLoads, lookup: TokenLookup) -> int | None:
    saved = predicted.parsed.tokenizer_json
    if saved is None or saved.has_byte_fallback or "ByteLevel" in (saved.pre_tokenizers or ()):
        return None
    return saved.unk_id if saved.unk_token is None else lookup.id_of(saved.unk_token)


def _misnamed(predicted: PredictedLoads, lookup: TokenLookup) -> list[MisnamedToken]:
    parsed, base = predicted.parsed, predicted.layout.base
    rows, found = parsed.model.vocab_size, []

    def is_saved(token: str) -> bool:
        token_id = lookup.id_of(token)
        has_row = token_id is not None and (rows is None or token_id < rows)
        return has_row and (token in parsed.written or bool(base and token in base.ids))

    for key, usual in _USUAL_NAMES.items():
        token = lookup.named.get(key)
        if token is None or is_saved(token) or (token_id := lookup.id_of(token)) is None:
            continue
        # A token that was added on purpose, beside an adapter, has its row in the adapter.
        if token in parsed.written and names.ADAPTER_CONFIG in parsed.present:
            continue
        # So was one that the chat template spells out, and no other name would keep it out of a chat.
        if token in (parsed.chat_template_file or parsed.config.chat_template or ""):
            continue
        ids = getattr(parsed.model.special_ids, key.removesuffix("_token"), ())
        by_config = [lookup.token_at(one) for one in ids if lookup.is_text(one) is False]
        for own in filter(None, [*by_config, *usual]):
            if is_saved(own) and own not in lookup.named.values():
                found.append(
                    MisnamedToken(key, as_name(token), token_id, as_name(own), lookup.id_of(own) or 0)
                )
                break
    return found
