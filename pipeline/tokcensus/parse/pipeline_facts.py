"""The facts on the model and the steps that tokenizer.json or a SentencePiece file holds."""

import msgspec

from tokcensus.parse.saved import Saved
from tokcensus.parse.tokenizer_json import TokenizerJson
from tokcensus.parse.values import Evidence, Token


class PipelineFacts(msgspec.Struct, kw_only=True):
    """The saved pipeline"""

    json_model_type: str | None = None
    """The model in tokenizer.json: `Unigram`, `BPE`, `WordPiece` or `WordLevel`"""
    json_faults: list[Evidence] = []
    """Values in tokenizer.json that the `tokenizers` library refuses, as far as the file was read"""
    json_unk_id: int | None = None
    """The id that a Unigram model gives to unknown text"""
    has_byte_fallback: bool | None = None
    """Unknown characters are spelled in bytes"""
    has_paired_merges: bool | None = None
    """Merges are saved as pairs, and not as strings with a space"""
    normalizers: list[str] | None = None
    """The types of the normalizer's steps"""
    pre_tokenizers: list[str] | None = None
    """The types of the pre-tokenizer's steps"""
    has_new_metaspace: bool | None = None
    """A Metaspace step lacks `add_prefix_space`"""
    sentencepiece_sentinels: int | None = None
    """Sentinels among the pieces of the SentencePiece model"""


def pipeline_facts(saved: Saved) -> PipelineFacts:
    model = next(iter(saved.sentencepieces.values()), None)
    sentinels = None if model is None else len(model.sentinels)
    if (json_file := saved.tokenizer_json) is None:
        return PipelineFacts(sentencepiece_sentinels=sentinels)
    return PipelineFacts(
        json_model_type=json_file.model_type,
        json_faults=json_file.faults,
        json_unk_id=_unk_id(saved, json_file),
        has_byte_fallback=json_file.has_byte_fallback,
        has_paired_merges=json_file.has_paired_merges,
        normalizers=json_file.normalizers,
        pre_tokenizers=json_file.pre_tokenizers,
        has_new_metaspace=json_file.has_new_metaspace,
        sentencepiece_sentinels=sentinels,
    )


def _unk_id(saved: Saved, json_file: TokenizerJson) -> int | None:
    if json_file.vocabulary is not None or json_file.model_type != "Unigram":
        return json_file.unk_id
    unknown = saved.config.named.get("unk_token", Token("<unk>")).content
    return next((token.id for token in json_file.added if token.content == unknown), None)
