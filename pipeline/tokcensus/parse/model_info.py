"""Reads what config.json and the model's other files say that bears on the tokenizer."""

import re

import msgspec

from tokcensus.files import names
from tokcensus.files.json_text import JsonObject, as_int, as_list, as_object
from tokcensus.parse.values import as_name, json_digest

# Where composite models keep the part that embeds the tokenizer's ids, in order of precedence.
_TEXT_PARTS = ("text_encoder", "text_config", "decoder")
_TAKES_PAIRS = re.compile(
    r"SequenceClassification|QuestionAnswering|MultipleChoice|NextSentence|PreTraining|Rank"
)
_GENERATING = re.compile(r"CausalLM|Generation|LMHead|EncoderDecoder|MTModel|Seq2Seq")
_PLACEHOLDER_KEYS = [f"{kind}_token_{end}" for kind in ("image", "video", "audio") for end in ("id", "index")]
_MOST_STOP_IDS = 64
# Model types with a table of position embeddings, by the rows of it that no token can take.
_UNUSED_POSITIONS = {
    **dict.fromkeys(("albert", "bert", "big_bird", "convbert", "distilbert", "electra", "ernie"), 0),
    **dict.fromkeys(("layoutlm", "megatron-bert", "mobilebert", "rembert", "squeezebert"), 0),
    **dict.fromkeys(("bart", "blenderbot", "marian", "mbart", "pegasus", "plbart"), 0),
    **dict.fromkeys(("biogpt", "gpt2", "gpt_bigcode", "gpt_neo", "openai-gpt", "opt"), 0),
    **dict.fromkeys(("clip", "clip_text_model", "siglip", "siglip_text_model"), 0),
    **dict.fromkeys(("camembert", "data2vec-text", "longformer", "mpnet", "roberta", "xlm-roberta"), 2),
}


class SpecialIds(msgspec.Struct, frozen=True):
    """The `*_token_id` values of one file. Only `eos` often has more than one."""

    bos: tuple[int, ...] = ()
    eos: tuple[int, ...] = ()
    pad: tuple[int, ...] = ()
    forced_eos: tuple[int, ...] = ()
    decoder_start: tuple[int, ...] = ()


class ModelInfo(msgspec.Struct, frozen=True):
    """The values that bear on a tokenizer. Repos that agree on these share their facts."""

    model_type: str | None = None
    # Version 5 may pick the class by it.
    model_name: str | None = None
    # Hashes of two more values that a load reads: 4.57 and 5 patch some pre-tokenizers by the first, and the
    # second lists files that stand in for config.json.
    transformers_version: str | None = None
    configuration_files: str | None = None
    text_model_type: str | None = None
    encoder_type: str | None = None
    tokenizer_class: str | None = None
    processor_class: str | None = None
    vocab_size: int | None = None
    # The most tokens that it takes, if a table of position embeddings sets such a limit.
    positions: int | None = None
    start_id: int | None = None
    generation_start_id: int | None = None
    special_ids: SpecialIds = SpecialIds()
    generation_ids: SpecialIds = SpecialIds()
    # False if its architectures show that it does not generate text.
    may_generate: bool = True
    # They show that it does.
    generates: bool = False
    fills_masks: bool = False
    takes_pairs: bool = False
    # Ids that the model swaps for an image or a sound before it looks up any row.
    placeholder_ids: tuple[int, ...] = ()
    # The tokenizer feeds only its text encoder, and it generates other ids, such as MusicGen's audio codes.
    has_own_output_ids: bool = False
    has_remote_code: bool = False
    # Config files that the crawl skipped. The model type may still be known, from the listing.
    unread: tuple[str, ...] = ()


def read_model_file(document: JsonObject) -> ModelInfo:
    parts = (as_object(document.get(key)) for key in _TEXT_PARTS)
    text_model = next((part for part in parts if "vocab_size" in part), document)
    architectures = [name for name in as_list(document.get("architectures")) if isinstance(name, str)]
    return ModelInfo(
        model_type=as_name(document.get("model_type")),
        model_name=as_name(document.get("model_name")),
        transformers_version=_hash_of(document.get("transformers_version")),
        configuration_files=_hash_of(document.get("configuration_files")),
        text_model_type=as_name(text_model.get("model_type")),
        encoder_type=as_name(as_object(document.get("encoder")).get("model_type")),
        tokenizer_class=as_name(document.get("tokenizer_class")),
        processor_class=as_name(document.get("processor_class")),
        vocab_size=_embedding_rows(text_model),
        positions=_positions(document, text_model),
        start_id=as_int(document.get("decoder_start_token_id")),
        special_ids=SpecialIds(
            *(_ids(document, role) or _ids(text_model, role) for role in SpecialIds.__struct_fields__)
        ),
        may_generate=not architectures or any(map(_GENERATING.search, architectures)),
        generates=any(map(_GENERATING.search, architectures)),
        fills_masks=any("MaskedLM" in name for name in architectures),
        takes_pairs=any(map(_TAKES_PAIRS.search, architectures)),
        placeholder_ids=tuple(i for key in _PLACEHOLDER_KEYS if (i := as_int(document.get(key))) is not None),
        has_own_output_ids=text_model is document.get("text_encoder"),
        has_remote_code=not {"AutoConfig", "AutoTokenizer"}.isdisjoint(as_object(document.get("auto_map"))),
    )


def _hash_of(value: object) -> str | None:
    return None if value is None else json_digest(value)


def _embedding_rows(text_model: JsonObject) -> int | None:
    """CSM counts audio codes under vocab_size, and Idefics keeps added tokens in a second table."""
    rows = as_int(text_model.get("text_vocab_size")) or as_int(text_model.get("vocab_size"))
    return rows and as_int(rows + (as_int(text_model.get("additional_vocab_size")) or 0))


def _positions(document: JsonObject, text_model: JsonObject) -> int | None:
    unused = _UNUSED_POSITIONS.get(as_name(document.get("model_type")) or "")
    rows = as_int(text_model.get("max_position_embeddings")) or as_int(text_model.get("n_positions"))
    # Code of its own, or another kind of position, lifts the limit.
    is_table = (
        text_model.get("position_embedding_type", "absolute") == "absolute" and "auto_map" not in document
    )
    return rows - unused if rows and unused is not None and is_table else None


def _ids(document: JsonObject, role: str) -> tuple[int, ...]:
    value = document.get(f"{role}_token_id")
    ids = map(as_int, as_list(value)[:_MOST_STOP_IDS] or [value])
    return tuple(sorted({token_id for token_id in ids if token_id is not None}))


def combine(files: dict[str, ModelInfo], unread: tuple[str, ...]) -> ModelInfo:
    """Merges the model's files, taking each value from the file that transformers takes it from."""
    config = files.get(names.MODEL_CONFIG, ModelInfo())
    text_model = files.get(names.TEXT_ENCODER_CONFIG, config)
    generation = files.get(names.GENERATION_CONFIG, ModelInfo())
    return msgspec.structs.replace(
        config,
        text_model_type=text_model.text_model_type,
        vocab_size=text_model.vocab_size,
        positions=text_model.positions,
        processor_class=files.get(names.PREPROCESSOR_CONFIG, ModelInfo()).processor_class,
        generation_start_id=generation.start_id,
        generation_ids=generation.special_ids,
        unread=unread,
    )
