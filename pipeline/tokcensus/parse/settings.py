"""Reads the three small tokenizer files: tokenizer_config, special_tokens_map and added_tokens."""

import json
from dataclasses import dataclass, field
from typing import Any

from tokcensus.escaping import storable
from tokcensus.files import names
from tokcensus.files.json_text import (
    JsonObject,
    UnreadableError,
    as_int,
    as_list,
    as_object,
    refuse_over,
)
from tokcensus.files.limits import MAX_EXTRA_IDS, MAX_SETTINGS
from tokcensus.files.records import git_blob_id
from tokcensus.parse.values import Evidence, Token, as_token, json_digest, quoted, refuse_too_many

OLD_LIST = "additional_special_tokens"
NEW_LIST = "extra_special_tokens"
NAMED_TOKENS = ("bos_token", "eos_token", "unk_token", "sep_token", "pad_token", "cls_token", "mask_token")
PATH_KEYS = ("tokenizer_file", "vocab_file", "merges_file")
# Where the tokenizer was loaded from when it was saved; no loader reads these.
_PROVENANCE_KEYS = frozenset(
    {"name_or_path", "_name_or_path", "special_tokens_map_file", "is_local", "local_files_only", "cache_dir"}
)


@dataclass
class Settings:
    """tokenizer_config.json or special_tokens_map.json; they name tokens in the same way."""

    # Lists and objects are emptied, since they may be huge; what matters in them is in the other fields.
    values: JsonObject = field(default_factory=dict)
    content_id: str | None = None
    named: dict[str, Token] = field(default_factory=dict)
    old_list: list[Token] | None = None
    new_list: list[Token] | None = None
    # The names in `old_list` that are saved as objects and not as strings.
    object_entries: frozenset[str] = frozenset()
    decoder: list[Token] | None = None
    # The model's own special tokens, such as image_token, in the order in which a load gives them new ids.
    own_token_keys: list[str] = field(default_factory=list)
    has_remote_code: bool = False
    # Its text, or the JSON of a list of named ones.
    chat_template: str | None = None
    chat_template_id: str | None = None
    # The first wrong value under each key.
    bad_values: dict[str, Evidence] = field(default_factory=dict)

    @property
    def listed(self) -> list[Token]:
        return self.new_list or self.old_list or []

    def note_bad_value(self, file: str, key: str, value: object, expected: str) -> None:
        self.bad_values.setdefault(key, Evidence(file, key, quoted(value), expected))


def read_tokenizer_config(values: JsonObject) -> Settings:
    file = names.TOKENIZER_CONFIG
    if type(extra_ids := values.get("extra_ids")) is int:
        refuse_over(min(extra_ids, 10**18), MAX_EXTRA_IDS, "extra_ids")
    settings = _read_token_names(file, values)
    if "added_tokens_decoder" in values:
        settings.decoder = _read_decoder(values["added_tokens_decoder"], settings)
    for key in ("padding_side", "truncation_side"):
        if values.get(key, "right") not in ("left", "right"):
            settings.note_bad_value(file, key, values[key], '"left" or "right"')
    if not isinstance(values.get("tokenizer_class"), str | None):
        settings.note_bad_value(file, "tokenizer_class", values["tokenizer_class"], "a string")
    if template := values.get("chat_template"):
        text = template if isinstance(template, str) else json.dumps(template, sort_keys=True)
        settings.chat_template, settings.chat_template_id = text, git_blob_id(text.encode(errors="replace"))
    auto_map = values.get("auto_map")
    settings.has_remote_code = bool(as_list(auto_map) or as_object(auto_map).get("AutoTokenizer"))
    return settings


def read_special_tokens_map(values: JsonObject) -> Settings:
    return _read_token_names(names.SPECIAL_TOKENS_MAP, values)


def read_added_tokens(values: JsonObject) -> list[Token]:
    refuse_too_many(values)
    for name, token_id in values.items():
        if as_int(token_id) is None:
            raise UnreadableError(f"the id of {quoted(name)} is {quoted(token_id)}, not a whole number")
    return by_id([token for name, token_id in values.items() if (token := as_token(name, token_id))])


def by_id(tokens: list[Token]) -> list[Token]:
    return sorted(tokens, key=lambda token: (token.id or 0, token.content))


def _read_token_names(file: str, values: JsonObject) -> Settings:
    refuse_over(len(values), MAX_SETTINGS, "keys")
    old_entries, new_entries = as_list(values.get(OLD_LIST)), values.get(NEW_LIST)
    named_entries = [*map(values.get, NAMED_TOKENS), *as_object(new_entries).values()]
    refuse_too_many([*old_entries, *as_list(new_entries), *filter(None, named_entries)])
    comparable = {
        key: bool(value) if key in PATH_KEYS else value
        for key, value in values.items()
        if key not in _PROVENANCE_KEYS
    }
    shallow = {key: type(v)() if isinstance(v, list | dict) else v for key, v in values.items()}
    settings = Settings(shallow, json_digest(comparable))
    own_keys = (key for key in values if key.endswith("_token") and key not in NAMED_TOKENS)
    own_tokens = [key for key in own_keys if isinstance(values[key], str | dict)]
    settings.own_token_keys = list(map(storable, [*own_tokens, *as_object(new_entries)]))

    def read(key: str, value: Any) -> Token | None:
        is_token_object = isinstance(value, dict) and isinstance(value.get("content"), str)
        if not (isinstance(value, str) or is_token_object):
            settings.note_bad_value(file, key, value, "a token")
        elif is_token_object and file == names.TOKENIZER_CONFIG and value.get("__type") != "AddedToken":
            shown = {"content": value["content"]}
            settings.note_bad_value(file, key, shown, 'a string or an object with "__type"')
        return as_token(value)

    def read_list(key: str) -> list[Token] | None:
        if not isinstance(entries := values.get(key), list):
            return None
        return [token for entry in entries if (token := read(key, entry))]

    for key in NAMED_TOKENS:
        if values.get(key) is not None and (token := read(key, values[key])):
            settings.named[key] = token
    for key, value in sorted(as_object(new_entries).items()):
        if token := as_token(value):
            settings.named[key] = token
    settings.old_list, settings.new_list = read_list(OLD_LIST), read_list(NEW_LIST)
    settings.object_entries = frozenset(
        token.content for entry in old_entries if isinstance(entry, dict) and (token := as_token(entry))
    )
    if not isinstance(values.get(OLD_LIST), list | dict | None):
        settings.note_bad_value(file, OLD_LIST, values[OLD_LIST], "a list")
    return settings


def _read_decoder(decoder: object, settings: Settings) -> list[Token]:
    place = names.TOKENIZER_CONFIG, "added_tokens_decoder"
    if not isinstance(decoder, dict):
        settings.note_bad_value(*place, decoder, "an object")
        return []
    refuse_too_many(decoder.values())
    tokens = []
    for key, entry in decoder.items():
        token_id = int(key) if key.isdecimal() and len(key) < 16 else None
        if token_id is None or not isinstance(entry, dict) or not isinstance(entry.get("content", ""), str):
            settings.note_bad_value(*place, {key: entry}, "an id with a token object")
        if token_id is not None and (token := as_token(entry, token_id)):
            tokens.append(token)
    return by_id(tokens)
