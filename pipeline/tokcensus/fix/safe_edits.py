"""The safe edit for each finding whose evidence says what to write. None is meant to change an id."""

import math
from collections.abc import Callable
from typing import Any

from tokcensus.files import names
from tokcensus.files.json_text import JsonObject, as_list, as_object, load_object
from tokcensus.files.repair import mend
from tokcensus.fix.edits import (
    GENERIC_CLASS,
    GENERIC_CLASSES,
    Files,
    content_of,
    document,
    with_document,
    with_values,
    without_keys,
)
from tokcensus.parse.settings import NAMED_TOKENS, NEW_LIST, OLD_LIST
from tokcensus.parse.values import Evidence

EvidenceEdit = Callable[[Files, list[Evidence]], Files]
_LIST_FILES = (names.TOKENIZER_CONFIG, names.SPECIAL_TOKENS_MAP)


def set_expected_number(files: Files, evidence: list[Evidence]) -> Files:
    for seen in evidence:
        files = with_values(files, {str(seen.key): int(str(seen.expected))}, str(seen.file))
    return files


def _delete_keys(files: Files, evidence: list[Evidence]) -> Files:
    return without_keys(files, (str(seen.key) for seen in evidence))


def _name_generic_class(files: Files, evidence: list[Evidence]) -> Files:
    """Only the generic class has a name in version 4 too. Any other has to be frozen."""
    is_generic = evidence[0].found in GENERIC_CLASSES
    return with_values(files, {"tokenizer_class": GENERIC_CLASS}) if is_generic else files


def _rename_list(files: Files, _: list[Evidence]) -> Files:
    for name in _LIST_FILES:
        values = document(files, name)
        if isinstance(listed := values.get(NEW_LIST, {}), dict):
            continue
        if isinstance(listed, list) and OLD_LIST not in values:
            values = {OLD_LIST if key == NEW_LIST else key: value for key, value in values.items()}
        else:
            del values[NEW_LIST]
            values |= {OLD_LIST: listed} if as_list(listed) else {}
        files = with_document(files, name, values)
    return files


def _list_as_strings(files: Files, _: list[Evidence]) -> Files:
    entries = as_list(document(files, names.SPECIAL_TOKENS_MAP).get(OLD_LIST))
    return with_values(files, {OLD_LIST: list(map(content_of, entries))}, names.SPECIAL_TOKENS_MAP)


def _retype(files: Files, evidence: list[Evidence]) -> Files:
    values = document(files)
    for key in {str(seen.key) for seen in evidence} & values.keys():
        if values[key] is None:
            del values[key]
        elif key in NAMED_TOKENS:
            values[key] = _typed_token(values[key])
        elif key in (OLD_LIST, NEW_LIST) and isinstance(values[key], list):
            values[key] = list(map(_typed_token, values[key]))
        elif key in ("extra_ids", "model_max_length", "max_len"):
            values[key] = _whole_number(values[key])
    return with_document(files, names.TOKENIZER_CONFIG, values)


def _whole_max_length(files: Files, _: list[Evidence]) -> Files:
    values = document(files)
    key = "model_max_length" if "model_max_length" in values else "max_len"
    if isinstance(values.get(key), float) and math.isnan(values[key]):
        return without_keys(files, [key])
    return _retype(files, [Evidence(names.TOKENIZER_CONFIG, key, None, None)])


def _typed_token(token: Any) -> Any:
    return {"__type": "AddedToken"} | token if "content" in as_object(token) else token


def _whole_number(value: Any) -> Any:
    """Turns 512.0 or "512" into 512, and leaves any other value as it is."""
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return value
    return int(number) if number.is_integer() else value


def _retype_model_values(files: Files, evidence: list[Evidence]) -> Files:
    """Writes each refused float as a whole number, and each refused whole number as a float."""
    config = document(files, names.MODEL_CONFIG)
    for path in {str(seen.key) for seen in evidence}:
        *parents, key = path.split(".")
        part: JsonObject = config
        for parent in parents:
            part = as_object(part.get(parent))
        if type(value := part.get(key)) in (int, float):
            part[key] = float(value) if isinstance(value, int) else _whole_number(value)
    return with_document(files, names.MODEL_CONFIG, config)


def _resave(files: Files, evidence: list[Evidence]) -> Files:
    for name in (str(seen.file) for seen in evidence):
        if name.endswith(".json") and name in files:
            text, repairs = mend(files[name])
            if repairs:
                load_object(data := text.encode("utf-8", "backslashreplace"))  # it raises if damage remains
                files = files | {name: data}
        elif names.is_sentencepiece(name) and names.TOKENIZER_JSON in files:
            # These make version 4 read the damaged model although tokenizer.json has all that it needs.
            values = document(files)
            files = without_keys(
                files, (k for k in ("add_prefix_space", "from_slow") if values.get(k) is not None)
            )
    return files


# By rule code: what the edit does, and the edit.
SAFE_EDITS: dict[str, tuple[str, EvidenceEdit]] = {
    "BAD_CONFIG_VALUE": (
        "Write each number in config.json in the type that version 5 takes",
        _retype_model_values,
    ),
    "BAD_TYPE": ("Write each setting in the type that loaders take", _retype),
    "CLASS_V5_ONLY": ("Give the generic class the name that both versions know", _name_generic_class),
    "COUNT_MISMATCH": ("Set extra_ids to the number of sentinels listed", set_expected_number),
    "EXTRA_SPECIAL_LIST": ("List the special tokens under the key that both versions read", _rename_list),
    "MAP_DICT_ENTRIES": ("List the special tokens as plain strings", _list_as_strings),
    "MAX_LENGTH_FLOAT": ("Write model_max_length as a whole number", _whole_max_length),
    "MAX_LENGTH_NOT_A_NUMBER": ("Write model_max_length as a whole number", _whole_max_length),
    "PREFIX_SPACE_NO_SPM": ("Delete the setting that makes version 4 pass over tokenizer.json", _delete_keys),
    "RESERVED_KEY": ("Delete the keys that are names of methods", _delete_keys),
    "STALE_PATH": ("Delete the paths from the machine that saved it", _delete_keys),
    "UNREADABLE": ("Save damaged JSON as plain UTF-8, or keep loaders from a damaged file", _resave),
}
