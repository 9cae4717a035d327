"""Reads which class a diffusers pipeline loads a tokenizer with. It never asks AutoTokenizer."""

import re

from tokcensus.files.json_text import UnreadableError, as_list, load_object

_LIBRARY = "transformers"
# In place of a class, where model_index.json is there and cannot be read.
UNREADABLE_INDEX = "?"
_TOKENIZER_CLASS = re.compile(r"(?!Auto)\w{0,80}Tokenizer(Fast|sBackend)?", re.ASCII)


def class_in_index(index: bytes | None, component: str) -> str | None:
    """A class of transformers by its name, and any other as `library.Class`.

    None where the folder is no component, or is loaded by way of AutoTokenizer, as a processor's is.
    """
    try:
        entry = as_list(load_object(index or b"").get(component))
    except UnreadableError:
        return UNREADABLE_INDEX
    match entry:
        case [str(library), str(name), *_] if _TOKENIZER_CLASS.fullmatch(name):
            return name if library == _LIBRARY else f"{re.sub(r'[^A-Za-z0-9_]', '_', library[:80])}.{name}"
    return None


def why_class_is_unavailable(pipeline_class: str | None) -> str | None:
    if pipeline_class == UNREADABLE_INDEX:
        return "model_index.json, which names its class, cannot be read"
    if pipeline_class and "." in pipeline_class:
        return f"model_index.json names {pipeline_class}, which is no class of transformers"
    return None
