"""Looks into the parts of a pipeline, as tokenizer.json writes them."""

from tokcensus.files.json_text import JsonObject, as_object
from tokcensus.parse.values import as_name

# In the order in which they meet a text. The model comes between the second and the third.
PARTS = ("normalizer", "pre_tokenizer", "post_processor", "decoder")
SEQUENCE_KEYS = ("normalizers", "pretokenizers", "processors", "decoders")


def steps_of(part: object) -> list[JsonObject]:
    """Every step, with each Sequence before those that it holds."""
    if isinstance(part, list):
        return [step for child in part for step in steps_of(child)]
    step = as_object(part)
    return [step, *(nested for key in SEQUENCE_KEYS for nested in steps_of(step.get(key)))] if step else []


def step_names(part: object) -> list[str]:
    return [name for step in steps_of(part) if (name := as_name(step.get("type")))]
