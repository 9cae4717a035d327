"""Lists and describes the steps of tokenizer.json: normalizers, pre-tokenizers and the like."""

from tokcensus.escaping import shortened, storable
from tokcensus.files.json_text import JsonObject, as_list, as_object
from tokcensus.parse.values import as_name

# In the order in which they run. The model runs after the pre-tokenizer.
PARTS = ("normalizer", "pre_tokenizer", "post_processor", "decoder")
SEQUENCE_KEYS = ("normalizers", "pretokenizers", "processors", "decoders")
_SHOWN_TEXTS = ("content", "prepend", "suffix")
_SHOWN_FLAGS = (
    "lowercase",
    "strip_accents",
    "add_prefix_space",
    "individual_digits",
    "strip_left",
    "strip_right",
)
_LONGEST_DESCRIPTION = 1000


def steps_of(part: object) -> list[JsonObject]:
    """Every step, with each Sequence before those that it holds."""
    if isinstance(part, list):
        return [step for child in part for step in steps_of(child)]
    step = as_object(part)
    return [step, *(nested for key in SEQUENCE_KEYS for nested in steps_of(step.get(key)))] if step else []


def step_names(part: object) -> list[str]:
    return [name for step in steps_of(part) if (name := as_name(step.get("type")))]


def charsmap_in(normalizer: object) -> object:
    """The SentencePiece charsmap of its Precompiled step, if it has one."""
    return next(filter(None, (step.get("precompiled_charsmap") for step in steps_of(normalizer))), None)


def adds_prefix_space(part: object) -> bool:
    """Whether a step puts a space before every stretch of text, so also after each added token."""
    return any(map(_adds_prefix_space, steps_of(part)))


def _adds_prefix_space(step: JsonObject) -> bool:
    if step.get("type") == "Prepend":
        return step.get("prepend") == "▁"
    if step.get("type") == "Metaspace":
        return step.get("prepend_scheme", "always") == "always" and step.get("add_prefix_space") is not False
    return step.get("type") == "ByteLevel" and step.get("add_prefix_space") is True


def described(part: object) -> str:
    """The steps in order, each with the settings that tell it from others of its type."""
    steps = [step for step in steps_of(part) if step.get("type") != "Sequence"]
    return storable(shortened(" + ".join(map(_described_step, steps)), _LONGEST_DESCRIPTION)) or "none"


def _described_step(step: JsonObject) -> str:
    details = [f"{kind} '{text}'" for kind, text in as_object(step.get("pattern")).items()]
    details += [f"'{step[key]}'" for key in _SHOWN_TEXTS if key in step]
    details += [key for key in _SHOWN_FLAGS if step.get(key) is True and step.get("type") != "Metaspace"]
    details += [f"{key} off" for key in ("split", "use_regex") if step.get(key) is False]
    if step.get("type") == "Metaspace":
        is_prefixed = step.get("add_prefix_space") is not False
        details.insert(0, str(step.get("prepend_scheme", "always" if is_prefixed else "never")))
    if template := as_list(step.get("single")):
        items = (item for entry in template for item in as_object(entry).items())
        details = [" ".join("$" * (kind == "Sequence") + str(as_object(v).get("id")) for kind, v in items)]
    return f"{step.get('type')}({', '.join(details)})" if details else str(step.get("type"))
