"""The facts on the model and the steps that tokenizer.json or a SentencePiece file holds."""

import msgspec

from tokcensus.escaping import storable
from tokcensus.files import names
from tokcensus.files.json_text import as_object
from tokcensus.files.records import digest
from tokcensus.parse.folder import ParsedFolder
from tokcensus.parse.steps import described, step_names, steps_of
from tokcensus.parse.tokenizer_json import TokenizerJson
from tokcensus.parse.values import Evidence, Token

_MODEL_OF_KIND = {"unigram": "Unigram", "bpe": "BPE", "word": "WordLevel"}


class PipelineFacts(msgspec.Struct, kw_only=True):
    """The saved pipeline"""

    tokenizer_model: str | None = None
    """The model that splits words, from tokenizer.json or else a SentencePiece file: `Unigram`, `BPE`,
    `WordPiece` or `WordLevel`"""
    normalizer: str | None = None
    """The steps of tokenizer.json's normalizer with their main settings, or `none`; null without that file"""
    pre_tokenizer: str | None = None
    """The same for its pre-tokenizer, with its patterns"""
    post_processor: str | None = None
    """The same for its post-processor, with its template"""
    decoder: str | None = None
    """The same for its decoder"""
    split_regexes: list[str] | None = None
    """The regular expressions of the pre-tokenizer, up to 20"""
    chat_template_id: str | None = None
    """The git hash of the chat template's text, whichever file holds it; null if there is none"""
    pipeline_kind: str
    """Equal for the same declared class, vocabulary files, kind of model and types of steps"""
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


def pipeline_facts(parsed: ParsedFolder) -> PipelineFacts:
    model = next(iter(parsed.sentencepieces.values()), None)
    sentinels = None if model is None else len(model.sentinels)
    json_file = parsed.tokenizer_json
    parts = (json_file.parts if json_file else None) or {}
    kind = json_file.model_type if json_file else _MODEL_OF_KIND.get(model.kind or "") if model else None
    files = sorted(parsed.present.intersection(names.VOCABULARY_FILES))
    chat_template = parsed.content_ids.get(names.CHAT_TEMPLATE) or parsed.config.chat_template_id
    common = PipelineFacts(
        tokenizer_model=kind,
        chat_template_id=chat_template,
        pipeline_kind=digest([parsed.declared_class, files, kind, [*map(step_names, parts.values())]]),
        sentencepiece_sentinels=sentinels,
    )
    if json_file is None:
        return common
    patterns = (as_object(step.get("pattern")).get("Regex") for step in steps_of(parts.get("pre_tokenizer")))
    regexes = [storable(pattern[:1000]) for pattern in patterns if isinstance(pattern, str)]
    return msgspec.structs.replace(
        common,
        **{name: described(part) for name, part in parts.items()},
        split_regexes=regexes[:20] if parts else None,
        json_model_type=json_file.model_type,
        json_faults=json_file.faults,
        json_unk_id=_unk_id(parsed, json_file),
        has_byte_fallback=json_file.has_byte_fallback,
        has_paired_merges=json_file.has_paired_merges,
        normalizers=json_file.normalizers,
        pre_tokenizers=json_file.pre_tokenizers,
        has_new_metaspace=json_file.has_new_metaspace,
    )


def _unk_id(parsed: ParsedFolder, json_file: TokenizerJson) -> int | None:
    if json_file.parts is not None or json_file.model_type != "Unigram":
        return json_file.unk_id
    unknown = parsed.config.named.get("unk_token", Token("<unk>")).content
    return next((token.id for token in json_file.added if token.content == unknown), None)
