"""Assembles the facts about one folder."""

import math
from typing import Any

from tokcensus.files import names
from tokcensus.files.json_text import as_bool, as_int
from tokcensus.files.records import digest
from tokcensus.parse.conflicts import conflict_facts
from tokcensus.parse.facts import Facts
from tokcensus.parse.family import DONUT_BASE_PROMPTS
from tokcensus.parse.identity import identity_facts
from tokcensus.parse.load_facts import load_facts
from tokcensus.parse.loaded import Loaded, load
from tokcensus.parse.loaders import declared_class
from tokcensus.parse.reader import FolderReader, Profile
from tokcensus.parse.saved import Saved
from tokcensus.parse.sentinels import sentinel_facts
from tokcensus.parse.settings import NEW_LIST
from tokcensus.parse.tokens import AddedToken, added_tokens
from tokcensus.parse.values import quoted

# transformers treats any longer model_max_length as "no limit".
_UNSET_MAX_LENGTH = 1e20


def describe(reader: FolderReader, profile: Profile) -> tuple[Facts, list[AddedToken]]:
    loaded = load(reader.saved(profile))
    saved, tokens = loaded.saved, added_tokens(loaded)
    parts: dict[str, Any] = {
        **identity_facts(loaded),
        **_file_facts(saved),
        **_setting_facts(saved),
        **_token_facts(loaded, tokens),
        **_prompt_facts(loaded, tokens),
        **sentinel_facts(loaded),
        **load_facts(loaded),
        **conflict_facts(loaded),
    }
    facts = Facts(
        profile_id=profile.id,
        family=loaded.family,
        variant=loaded.variant,
        tokenizer_class=declared_class(saved),
        model_type=saved.model.model_type or saved.model.text_model_type,
        save_era=_save_era(saved),
        **parts,
    )
    return facts, tokens


def _save_era(saved: Saved) -> str:
    values = saved.config.values
    if "backend" in values or "is_local" in values or isinstance(values.get(NEW_LIST), list):
        return "5"
    if saved.has_decoder:
        return "4.34 to 4.57"
    return "before 4.34" if values else "unknown"


def _file_facts(saved: Saved) -> dict[str, Any]:
    has_generation_config = saved.has(names.GENERATION_CONFIG)
    if has_generation_config and names.GENERATION_CONFIG not in saved.model_files_read:
        has_generation_config = None
    return {
        "files": sorted(saved.present),
        "is_single_file": saved.is_single,
        "is_readable": not all(
            saved.is_damaged(name) for name in saved.present.intersection(names.TOKENIZER_FILES)
        ),
        "is_adapter": names.ADAPTER_CONFIG in saved.present,
        "has_tokenizer_config": saved.has(names.TOKENIZER_CONFIG) if saved.is_config_known else None,
        "has_tokenizer_json": saved.has(names.TOKENIZER_JSON),
        "has_sentencepiece": saved.has(*names.SENTENCEPIECE_FILES),
        "has_added_tokens_decoder": saved.has_decoder if saved.is_config_known else None,
        "has_generation_config": has_generation_config,
        "unfetched_files": [
            *(
                name
                for name in names.TOKENIZER_FILES
                if name in saved.present and name not in saved.content_ids
            ),
            *saved.model.unread,
        ],
        "has_unread_config": bool(saved.model.unread),
        "damage": saved.damage,
        "repairs": saved.repairs,
    }


def _setting_facts(saved: Saved) -> dict[str, Any]:
    values, json_file = saved.config.values, saved.tokenizer_json
    length = values.get("model_max_length", values.get("max_len"))
    is_bad_float = isinstance(length, float) and (math.isnan(length) or length <= _UNSET_MAX_LENGTH)
    truncation = as_int(values.get("max_length")) if "truncation_strategy" in values else None
    return {
        "extra_ids": as_int(values.get("extra_ids")),
        "legacy": as_bool(values.get("legacy")),
        "model_max_length": as_int(
            int(length) if isinstance(length, float) and math.isfinite(length) else length
        ),
        "float_max_length": quoted(length) if is_bad_float else None,
        "truncation_length": (json_file and json_file.truncation_length) or truncation,
        "has_padding": bool(json_file and json_file.has_padding) or "pad_to_multiple_of" in values,
    }


def _token_facts(loaded: Loaded, tokens: list[AddedToken]) -> dict[str, Any]:
    openers = [token for token in tokens if token.kind == "open_tag"]
    fields = sorted({token.name or "" for token in openers})
    base_tokens = DONUT_BASE_PROMPTS | {"<sep/>"} if loaded.family == "donut" else frozenset()
    custom = [
        token for token in tokens if token.kind not in ("core", "sentinel") and token.token not in base_tokens
    ]
    custom_ids = [token.token_id for token in custom if token.token_id is not None]
    return {
        "token_set_id": digest(tokens),
        "schema_id": digest(fields) if fields else None,
        "added_token_count": len(tokens),
        "tag_pair_count": len(openers),
        "custom_token_count": len(custom),
        "custom_first_id": min(custom_ids, default=None),
        "custom_last_id": max(custom_ids, default=None),
        "vocabulary_size": loaded.layout.base_size,
        "highest_id": loaded.layout.highest_id,
        "model_vocab_size": loaded.saved.model.vocab_size,
        "fields": fields,
        "class_tokens": [t.token for t in custom if t.kind == "self_closing_tag" and t.token != "<sep/>"],
    }


def _prompt_facts(loaded: Loaded, tokens: list[AddedToken]) -> dict[str, Any]:
    model = loaded.saved.model
    by_id = {token.token_id: token.token for token in tokens if token.token_id is not None}
    start_token = None if model.start_id is None else by_id.get(model.start_id)
    generation_token = None if model.generation_start_id is None else by_id.get(model.generation_start_id)
    open_only = [t.token for t in tokens if t.kind == "task_prompt" and t.token not in DONUT_BASE_PROMPTS]
    candidates = [
        (start_token, "start id in config.json"),
        (generation_token, "start id in generation_config.json"),
        (open_only[0] if len(open_only) == 1 else None, "the only unpaired task tag"),
    ]
    if model.unread:  # its start id would outrank the other signs
        candidates = []
    prompt, basis = next(((token, why) for token, why in candidates if token), (None, "unknown"))
    is_donut = loaded.family == "donut"
    return {
        "task_prompt": prompt if is_donut else None,
        "task_prompt_basis": basis if is_donut else None,
        "start_id": model.start_id,
        "start_token": start_token,
        "generation_start_id": model.generation_start_id,
    }
