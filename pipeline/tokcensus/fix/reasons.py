"""Says why each key that a repair changes had to change."""

from collections.abc import Sequence
from contextlib import suppress

from tokcensus.comparison.causes import part_name
from tokcensus.files import names
from tokcensus.files.json_text import JsonObject, UnreadableError
from tokcensus.fix.edits import GENERIC_CLASS, Edit, Files, applied, changed_names, content_of, document
from tokcensus.fix.result import ChangedKey
from tokcensus.parse.settings import NAMED_TOKENS
from tokcensus.parse.steps import PARTS

_FRAMING = ("bos_token", "eos_token", "cls_token", "sep_token")


def changed_keys(saved: Files, edits: Sequence[Edit], reference: str | None) -> list[ChangedKey]:
    """A key's reason comes from the last edit that changed it. A new or recoded file has only one."""
    reasons: dict[tuple[str, str | None], str] = {}
    files = saved
    for edit in edits:
        edited = applied(files, [edit])
        for name in changed_names(files, edited):
            for key in _keys(files, edited, name):
                own = (
                    _why_it_matches(saved, edited, name, key, reference)
                    if reference and not edit.code
                    else None
                )
                reasons[name, key] = own or edit.summary
        files = edited
    left = {name: _keys(saved, files, name) for name in changed_names(saved, files)}
    return [
        ChangedKey(name, key, reason)
        for (name, key), reason in reasons.items()
        if name in left and (key in left[name] or (left[name] == [None] and name in saved))
    ]


def _keys(old: Files, new: Files, name: str) -> Sequence[str | None]:
    with suppress(UnreadableError):
        if name in old or name != names.TOKENIZER_JSON:
            before, after = document(old, name), document(new, name)
            return [key for key in after | before if before.get(key, ...) != after.get(key, ...)] or [None]
    return [None]


def _why_it_matches(saved: Files, edited: Files, name: str, key: str | None, reference: str) -> str | None:
    """For the keys of an edit that writes down what the reference does. None if its summary says it best."""
    if key is None:
        is_new_pipeline = name == names.TOKENIZER_JSON and name not in saved
        return (
            f"It holds the pipeline that {reference} builds, for every release to read"
            if is_new_pipeline
            else None
        )
    if name == names.TOKENIZER_JSON:
        if key == "added_tokens":
            return f"These are the added tokens that {reference} loads, with its ids and flags"
        is_step = key in (*PARTS, "model")
        return (
            f"This is the {part_name(key)} that {reference} uses; the file had another" if is_step else None
        )
    value = content_of(document(edited, name).get(key))
    if key in NAMED_TOKENS:
        in_map = name != names.SPECIAL_TOKENS_MAP and content_of(_token_map(saved).get(key)) == value
        source = (
            f"{names.SPECIAL_TOKENS_MAP} says so, and overrules this file" if in_map else "its class does"
        )
        frame = "Inputs keep their first and last token" if key in _FRAMING else "The model sees no change"
        return f"{reference} already has {value or 'none'} there, since {source}. {frame}"
    if key == "tokenizer_class" and value == GENERIC_CLASS:
        return "This class takes tokenizer.json as it stands, under every release"
    if key == "added_tokens_decoder":
        return f"Every release then gives the added tokens the ids and flags that {reference} gives them"
    if key == "additional_special_tokens":
        return f"{reference} treats these as special, and both versions read this key"
    if key in ("language", "task"):
        return f"{reference} takes the prefix from tokenizer.json, and others build it from this key"
    if key == "model_input_names":
        return f"{reference} returns these, and without the key another class or release returns others"
    if key == "add_prefix_space" and document(edited, name).get("tokenizer_class") == GENERIC_CLASS:
        return "Version 4 writes this setting into the pre-tokenizer, so the two must agree"
    return None


def _token_map(files: Files) -> JsonObject:
    with suppress(UnreadableError):
        return document(files, names.SPECIAL_TOKENS_MAP)
    return {}
