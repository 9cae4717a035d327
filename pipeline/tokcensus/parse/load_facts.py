"""The facts that decide whether a folder loads."""

from typing import Any

from tokcensus.files import names
from tokcensus.files.json_text import as_text
from tokcensus.parse.conflicts import examples
from tokcensus.parse.loaded import Loaded
from tokcensus.parse.loaders import BYT5, SOURCE_FILES, Loader, declared_class
from tokcensus.parse.saved import Saved
from tokcensus.parse.settings import NAMED_TOKENS, NEW_LIST, OLD_LIST, object_entries
from tokcensus.parse.values import Token, quoted

_JSON_TYPES = {list: "list", dict: "object", type(None): "null", str: "string"}


def load_facts(loaded: Loaded) -> dict[str, Any]:
    saved, values, json_file = loaded.saved, loaded.saved.config.values, loaded.saved.tokenizer_json
    sentencepiece = next(iter(saved.sentencepieces.values()), None)
    extra_ids = values.get("extra_ids", 0)
    facts = {
        "expected_sentinels": loaded.v4.extra_ids or loaded.v5.extra_ids,
        "config_list_sentinels": _count_sentinels(saved.config.old_list),
        "config_keys": sorted(filter(None, map(as_text, values))),
        "bad_extra_ids": None if isinstance(extra_ids, int) else quoted(extra_ids),
        "extra_special_tokens_type": _new_list_type(saved),
        "map_object_entries": len(object_entries(saved.legacy_map)),
        "add_prefix_space": None
        if values.get("add_prefix_space") is None
        else quoted(values["add_prefix_space"]),
        "saved_tokenizer_file": _saved_path(saved, "tokenizer_file"),
        "saved_vocab_file": _saved_path(saved, "vocab_file"),
        "json_model_type": json_file and json_file.model_type,
        "json_vocabulary_size": json_file and json_file.vocabulary_size,
        "json_unk_id": _unk_id(saved),
        "has_byte_fallback": json_file and json_file.has_byte_fallback,
        "normalizers": json_file and json_file.normalizers,
        "has_new_metaspace": json_file and json_file.has_new_metaspace,
        "sentencepiece_type": sentencepiece and sentencepiece.model_type,
        "sentencepiece_sentinels": sentencepiece and len(sentencepiece.vocabulary.sentinels),
        "added_tokens_file_count": len(saved.added_tokens),
    }
    for version, loader in (("v4", loaded.v4), ("v5", loaded.v5)):
        checked = loader.checked_list
        if checked is not None and loader.tokenizer_class == BYT5:
            checked = list({token.content: token for token in checked}.values())
        facts |= {
            f"class_{version}": loader.tokenizer_class,
            f"is_modelled_{version}": loader.tokenizer_class in SOURCE_FILES,
            f"vocabulary_files_{version}": list(loader.vocabulary_files),
            f"files_read_{version}": _files_read(saved, loader, version),
            f"bad_values_{version}": _bad_values(saved, loader, version),
            f"checked_sentinels_{version}": _count_sentinels(checked),
            f"checked_list_size_{version}": None if checked is None else len(checked),
        }
    # Version 5 picks its class by the model type too, and an unread config.json may hide either.
    if names.MODEL_CONFIG in saved.model.unread and None in (saved.model.model_type, declared_class(saved)):
        facts["class_v5"] = None
    return facts


def _count_sentinels(tokens: list[Token] | None) -> int | None:
    return None if tokens is None else sum("<extra_id_" in token.content for token in tokens)


def _bad_values(saved: Saved, loader: Loader, version: str) -> str:
    """The wrong values that reach this loader's constructor."""
    overridden = saved.legacy_map.values.keys() & set(NAMED_TOKENS)
    if version == "v5" and (saved.config.new_list or loader.tokenizer_class == BYT5):
        overridden.add(OLD_LIST)
    in_config = {key: text for key, text in saved.config.bad_values.items() if key not in overridden}
    return examples(sorted((in_config | saved.legacy_map.bad_values).values()))


def _new_list_type(saved: Saved) -> str | None:
    values = saved.config.values | saved.legacy_map.values
    return _JSON_TYPES.get(type(values[NEW_LIST]), "scalar") if NEW_LIST in values else None


def _saved_path(saved: Saved, key: str) -> str | None:
    return quoted(saved.config.values[key]) if key in saved.config.values else None


def _unk_id(saved: Saved) -> int | None:
    json_file = saved.tokenizer_json
    if json_file is None or json_file.vocabulary is not None:
        return json_file.unk_id if json_file else None
    unknown = saved.config.named.get("unk_token", Token("<unk>")).content
    return next((token.id for token in json_file.added if token.content == unknown), None)


def _files_read(saved: Saved, loader: Loader, version: str) -> list[str]:
    files = {names.TOKENIZER_CONFIG, *loader.vocabulary_files}
    if not saved.has_decoder:
        files |= {names.SPECIAL_TOKENS_MAP, names.ADDED_TOKENS, names.TOKENIZER_JSON}
    if version == "v5" or not saved.config.values.get("tokenizer_class"):
        files.add(names.MODEL_CONFIG)
    return sorted(files & saved.present)
