"""A folder's files in memory, and edits of them."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from tokcensus.files.json_text import JsonObject, UnreadableError, as_object, load_object
from tokcensus.files.model_index import class_in_index
from tokcensus.files.names import MODEL_INDEX, TOKENIZER_CONFIG
from tokcensus.fix.json_edit import rewritten

# By name. An edit gives a new dict, and leaves the one that it was given alone.
Files = dict[str, bytes]
# Among the files of a diffusers component: the index of its pipeline, which names its class.
INDEX_ABOVE = f"../{MODEL_INDEX}"
GENERIC_CLASS = "PreTrainedTokenizerFast"
GENERIC_CLASSES = (GENERIC_CLASS, "TokenizersBackend")


class Edit(NamedTuple):
    summary: str
    apply: Callable[[Files], Files]
    # The finding that it answers. An edit that a comparison of real loads called for has none.
    code: str | None = None
    is_unsafe: bool = False
    # It stays even if real loads are the same without it.
    is_kept: bool = False


def applied(files: Files, edits: Iterable[Edit]) -> Files:
    for edit in edits:
        with suppress(UnreadableError):  # a damaged file is left as it is
            files = edit.apply(files)
    return files


def changed_names(old: Files, new: Files) -> list[str]:
    return sorted(name for name, data in new.items() if old.get(name) != data)


def document(files: Files, name: str = TOKENIZER_CONFIG) -> JsonObject:
    """Parses a JSON file anew, so the caller may change it. Empty if there is no such file."""
    return load_object(files[name]) if name in files else {}


def without_index(files: Files) -> Files:
    """The files that lie in the tokenizer's own folder."""
    return {name: data for name, data in files.items() if name != INDEX_ABOVE}


def pipeline_class(files: Files, component: str) -> str | None:
    return class_in_index(files[INDEX_ABOVE], component) if INDEX_ABOVE in files else None


def content_of(token: object) -> object:
    """The text of a token, which a file gives as a string or as an object."""
    return as_object(token).get("content", token)


def with_document(files: Files, name: str, changed: JsonObject) -> Files:
    if name not in files and not changed:
        return files
    text = rewritten(files[name].decode() if name in files else None, changed)
    return files | {name: text.encode("utf-8", "backslashreplace")}  # a lone surrogate gets its JSON escape


def with_values(files: Files, values: dict[str, Any], name: str = TOKENIZER_CONFIG) -> Files:
    """A new key goes to its place in the alphabet if the others are in that order, and else to the end."""
    old = document(files, name)
    new = old | values
    return with_document(files, name, dict(sorted(new.items())) if list(old) == sorted(old) else new)


def without_keys(files: Files, keys: Iterable[str], name: str = TOKENIZER_CONFIG) -> Files:
    gone = set(keys)
    kept = {key: value for key, value in document(files, name).items() if key not in gone}
    return with_document(files, name, kept)
