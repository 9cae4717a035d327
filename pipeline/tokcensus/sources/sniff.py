"""Tells which tokenizer file a loose file is from its content, whatever it is called."""

import contextlib
import re
from pathlib import Path

from tokcensus.files import names
from tokcensus.files.json_text import JsonObject, UnreadableError
from tokcensus.files.repair import load_repaired

SNIFF_BYTES = 64 * 1024
_CONFIG_KEYS = frozenset(
    {
        "tokenizer_class",
        "added_tokens_decoder",
        "extra_ids",
        "model_max_length",
        "sp_model_kwargs",
        "do_lower_case",
    }
    | {"clean_up_tokenization_spaces", "processor_class", "legacy", "name_or_path", "add_prefix_space"}
)
_MODEL_KEYS = frozenset({"model_type", "architectures", "image_processor_type", "feature_extractor_type"})
_MARKS = re.compile(
    rb'"(?:added_tokens(?:_decoder)?|tokenizer_class|extra_ids|additional_special_tokens|eos_token)"\s*:'
)
_MODEL_MARKS = re.compile(rb'"(?:model_type|transformers_version|image_processor_type)"\s*:')
_SENTENCEPIECE_START = re.compile(rb"\n[\x05-\x7f]\n[\x01-\x7f].{1,127}\x15", re.DOTALL)


def looks_like_tokenizer_file(head: bytes) -> bool:
    """A cheap test, so that a walk does not parse every JSON file that it passes."""
    text = head.replace(b"\0", b"")  # UTF-16
    return bool(_MARKS.search(text) or re.search(rb'\{[\s\d]*"<[^"]+>"\s*:\s*\d', text))


def looks_like(name: str, path: Path) -> bool:
    """Whether the file begins as one of that name does. Plain text has nothing to be known by."""
    with contextlib.suppress(OSError), path.open("rb") as file:
        head = file.read(SNIFF_BYTES)
        if names.is_sentencepiece(name):
            return _SENTENCEPIECE_START.match(head) is not None
        if name in names.MODEL_FILES:
            return _MODEL_MARKS.search(head) is not None
        return name.endswith(".json") and looks_like_tokenizer_file(head)
    return False


def identify(data: bytes) -> str:
    """The standard name of this content."""
    if _SENTENCEPIECE_START.match(data):
        return names.SPIECE_MODEL
    document, _ = load_repaired(data)
    if name := _json_kind(document):
        return name
    raise UnreadableError("it is JSON, but none of the files that a tokenizer saves")


def _json_kind(document: JsonObject) -> str | None:
    if isinstance(document.get("added_tokens"), list):
        return names.TOKENIZER_JSON
    if document and all(type(value) is int for value in document.values()) and "extra_ids" not in document:
        is_vocabulary = min(document.values()) == 0 and max(document.values()) == len(document) - 1 > 256
        return names.VOCAB_JSON if is_vocabulary else names.ADDED_TOKENS
    if any(key.startswith("<") for key in document):  # the parser will name the id that is wrong
        return names.ADDED_TOKENS
    if document and all(key.endswith(("_token", "_special_tokens")) for key in document):
        return names.SPECIAL_TOKENS_MAP
    is_config = not _CONFIG_KEYS.isdisjoint(document) or any(key.endswith("_token") for key in document)
    return names.TOKENIZER_CONFIG if is_config and _MODEL_KEYS.isdisjoint(document) else None
