"""Tells the T5 line and Donut from everything else, and names the finer variant."""

from tokcensus.parse.folder import ParsedFolder
from tokcensus.profiles.id_replay import IdLayout

DONUT_BASE_PROMPTS = frozenset({"<s_iitcdip>", "<s_synthdog>"})
_T5_CLASSES = {"T5": "t5", "MT5": "mt5", "ByT5": "byt5", "MyT5": "myt5", "Udop": "udop"}
T5_MODEL_TYPES = (
    "t5",
    "mt5",
    "umt5",
    "longt5",
    "switch_transformers",
    "pix2struct",
    "udop",
    "pop2piano",
    "byt5",
    "myt5",
)


def family_and_variant(parsed: ParsedFolder, layout: IdLayout) -> tuple[str, str]:
    model = parsed.model
    stem = (parsed.declared_class or "").removesuffix("Fast").removesuffix("Tokenizer")
    processors = (parsed.config.values.get("processor_class"), model.processor_class)
    has_base_prompt = not DONUT_BASE_PROMPTS.isdisjoint(layout.added)

    # Nougat and its kin use Donut's image encoder with a tokenizer of their own.
    is_nougat = stem == "Nougat" or "NougatProcessor" in processors or "[START_REF]" in layout.added
    if is_nougat and not has_base_prompt:
        return "other", "nougat"
    is_donut_model = model.model_type == "donut" or model.encoder_type == "donut-swin"
    if has_base_prompt or is_donut_model or "DonutProcessor" in processors:
        return "donut", "donut"

    t5_type = next(
        (name for name in (model.model_type, model.text_model_type) if name in T5_MODEL_TYPES), None
    )
    sentinels = layout.sentinels
    # Before the class was saved, extra_ids was the one mark of a T5 class.
    is_t5_class = stem in _T5_CLASSES or (not stem and "extra_ids" in parsed.config.values)
    if not (is_t5_class or t5_type or sentinels):
        return "other", model.model_type or stem.lower().replace("pretrained", "generic") or "unknown"
    if stem in _T5_CLASSES and stem != "T5":
        return "t5", _T5_CLASSES[stem]
    if stem == "Roberta":
        return "t5", "codet5"
    if model.unread and t5_type is None:
        return "t5", "unknown"
    if stem == "Llama" and t5_type in (None, "umt5", "t5"):
        return "t5", "pile-t5" if t5_type or model.model_type is None else "sentinels only"
    if t5_type in (None, "t5") and any(token.startswith("▁") for token in sentinels):
        return "t5", "mt5"
    return "t5", t5_type or ("t5" if stem in ("T5", "") else "sentinels only")
