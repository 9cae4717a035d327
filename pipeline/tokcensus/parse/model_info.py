"""The few things that the model's own files say about its tokenizer."""

import msgspec

from tokcensus.files import names
from tokcensus.files.json_text import JsonObject, as_int, as_object, as_text

# Where composite models keep the part that embeds the tokenizer's ids, in order of precedence.
_TEXT_PARTS = ("text_encoder", "text_config", "decoder")


class ModelInfo(msgspec.Struct, frozen=True):
    """Nearly every config.json is unique, but few differ in these; facts are shared on that basis."""

    model_type: str | None = None
    text_model_type: str | None = None
    encoder_type: str | None = None
    tokenizer_class: str | None = None
    processor_class: str | None = None
    vocab_size: int | None = None
    start_id: int | None = None
    generation_start_id: int | None = None
    # Config files that the crawl skipped. The model type may still be known, from the listing.
    unread: tuple[str, ...] = ()


def read_model_info(documents: dict[str, JsonObject], unread: tuple[str, ...]) -> ModelInfo:
    config = documents.get(names.MODEL_CONFIG, {})
    model = documents.get(names.TEXT_ENCODER_CONFIG) or config
    parts = (as_object(model.get(key)) for key in _TEXT_PARTS)
    text_model = next((part for part in parts if "vocab_size" in part), model)
    return ModelInfo(
        model_type=as_text(config.get("model_type")),
        text_model_type=as_text(text_model.get("model_type")),
        encoder_type=as_text(as_object(config.get("encoder")).get("model_type")),
        tokenizer_class=as_text(config.get("tokenizer_class")),
        processor_class=as_text(documents.get(names.PREPROCESSOR_CONFIG, {}).get("processor_class")),
        vocab_size=as_int(text_model.get("vocab_size")),
        start_id=as_int(config.get("decoder_start_token_id")),
        generation_start_id=as_int(documents.get(names.GENERATION_CONFIG, {}).get("decoder_start_token_id")),
        unread=unread,
    )
