"""Reads the three small tokenizer files: tokenizer_config, special_tokens_map and added_tokens."""

from dataclasses import dataclass, field
from typing import Any

from tokcensus.files.json_text import JsonObject, OverLimitError, UnreadableError, as_int, as_list, as_object
from tokcensus.files.limits import MAX_ADDED_TOKENS
from tokcensus.parse.values import Token, as_token, json_digest, quoted, refuse_too_many

OLD_LIST = "additional_special_tokens"
NEW_LIST = "extra_special_tokens"
NAMED_TOKENS = ("bos_token", "eos_token", "unk_token", "sep_token", "pad_token", "cls_token", "mask_token")
# Where the tokenizer was loaded from when it was saved; no loader reads these.
_PROVENANCE_KEYS = frozenset(
    {"name_or_path", "_name_or_path", "special_tokens_map_file", "is_local", "local_files_only", "cache_dir"}
)
_PATH_KEYS = frozenset({"tokenizer_file", "vocab_file", "merges_file"})


@dataclass
class Settings:
    """tokenizer_config.json or special_tokens_map.json; they name tokens in the same way."""

    values: JsonObject = field(default_factory=dict)
    content_id: str | None = None
    named: dict[str, Token] = field(default_factory=dict)
    old_list: list[Token] | None = None
    new_list: list[Token] | None = None
    decoder: list[Token] | None = None
    # The first wrong value under each key, described.
    bad_values: dict[str, str] = field(default_factory=dict)

    @property
    def listed(self) -> list[Token]:
        return self.new_list or self.old_list or []


def read_tokenizer_config(values: JsonObject) -> Settings:
    if type(extra_ids := values.get("extra_ids")) is int and extra_ids > MAX_ADDED_TOKENS:
        raise OverLimitError(
            f"extra_ids {quoted(extra_ids)} is over the limit of {MAX_ADDED_TOKENS:,} tokens"
        )
    settings = _read_token_names(values, needs_type_mark=True)
    if "added_tokens_decoder" in values:
        settings.decoder = _read_decoder(values["added_tokens_decoder"], settings.bad_values)
    for key in ("padding_side", "truncation_side"):
        if values.get(key, "right") not in ("left", "right"):
            settings.bad_values.setdefault(key, f"{key} is {quoted(values[key])}")
    if not isinstance(values.get("tokenizer_class"), str | None):
        settings.bad_values.setdefault(
            "tokenizer_class", f"tokenizer_class is {quoted(values['tokenizer_class'])}"
        )
    return settings


def read_special_tokens_map(values: JsonObject) -> Settings:
    return _read_token_names(values, needs_type_mark=False)


def read_added_tokens(values: JsonObject) -> list[Token]:
    refuse_too_many(values)
    for name, token_id in values.items():
        if as_int(token_id) is None:
            raise UnreadableError(f"the id of {quoted(name)} is {quoted(token_id)}, not a whole number")
    return by_id([token for name, token_id in values.items() if (token := as_token(name, token_id))])


def by_id(tokens: list[Token]) -> list[Token]:
    return sorted(tokens, key=lambda token: (token.id or 0, token.content))


def _read_token_names(values: JsonObject, *, needs_type_mark: bool) -> Settings:
    comparable = {
        key: bool(value) if key in _PATH_KEYS else value
        for key, value in values.items()
        if key not in _PROVENANCE_KEYS
    }
    settings = Settings(values, json_digest(comparable))

    def read(key: str, value: Any) -> Token | None:
        is_token_object = isinstance(value, dict) and isinstance(value.get("content"), str)
        if not (isinstance(value, str) or is_token_object):
            settings.bad_values.setdefault(key, f"{key} holds {quoted(value)}")
        elif is_token_object and needs_type_mark and value.get("__type") != "AddedToken":
            settings.bad_values.setdefault(
                key, f'{key} holds {quoted(value["content"])} as an object without "__type"'
            )
        return as_token(value)

    def read_list(key: str) -> list[Token] | None:
        if not isinstance(entries := values.get(key), list):
            return None
        refuse_too_many(entries)
        return [token for entry in entries if (token := read(key, entry))]

    for key in NAMED_TOKENS:
        if values.get(key) is not None and (token := read(key, values[key])):
            settings.named[key] = token
    for key, value in sorted(as_object(values.get(NEW_LIST)).items()):
        if token := as_token(value):
            settings.named[key] = token
    settings.old_list, settings.new_list = read_list(OLD_LIST), read_list(NEW_LIST)
    if not isinstance(values.get(OLD_LIST), list | dict | None):
        settings.bad_values.setdefault(OLD_LIST, f"{OLD_LIST} is {quoted(values[OLD_LIST])}")
    return settings


def _read_decoder(decoder: object, bad_values: dict[str, str]) -> list[Token]:
    if not isinstance(decoder, dict):
        bad_values.setdefault("added_tokens_decoder", f"added_tokens_decoder is {quoted(decoder)}")
        return []
    refuse_too_many(decoder)
    tokens = []
    for key, entry in decoder.items():
        token_id = int(key) if key.isdecimal() and len(key) < 16 else None
        if token_id is None or not isinstance(entry, dict) or not isinstance(entry.get("content", ""), str):
            bad_values.setdefault(
                "added_tokens_decoder", f"added_tokens_decoder[{quoted(key)}] is {quoted(entry)}"
            )
        if token_id is not None and (token := as_token(entry, token_id)):
            tokens.append(token)
    return by_id(tokens)


def object_entries(settings: Settings) -> set[str]:
    """Names in additional_special_tokens that are saved as objects and not as strings."""
    entries = as_list(settings.values.get(OLD_LIST))
    return {token.content for entry in entries if isinstance(entry, dict) and (token := as_token(entry))}
