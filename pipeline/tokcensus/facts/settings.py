"""The facts on what the configs declare."""

import math
import re

import msgspec

from tokcensus.files.json_text import as_bool, as_int
from tokcensus.files.names import TEXT_ENCODER_CONFIG
from tokcensus.parse.folder import ParsedFolder
from tokcensus.parse.settings import NEW_LIST, PATH_KEYS
from tokcensus.parse.steps import steps_of
from tokcensus.parse.values import as_name, count_sentinels, quoted

# transformers treats any longer model_max_length as "no limit".
_UNSET_MAX_LENGTH = 1e20
_JSON_TYPES = {list: "list", dict: "object", type(None): "null", str: "string"}


class SavedPath(msgspec.Struct):
    key: str
    path: str


class SettingFacts(msgspec.Struct, kw_only=True):
    """Settings"""

    tokenizer_class: str | None
    """The class that tokenizer_config.json declares, or else config.json"""
    model_type: str | None
    """As config.json declares it, or else the text encoder's config"""
    model_vocab_size: int | None
    """The model's embedding rows"""
    model_positions: int | None
    """The most tokens that the model takes, if its type has a table of position embeddings"""
    model_generates: bool
    """Its architecture is one that generates text"""
    is_pipeline_component: bool
    """It feeds the text encoder of a diffusers pipeline"""
    model_takes_pairs: bool
    """Its architecture is one that is given pairs of texts, such as a classifier"""
    save_era: str
    """Which transformers saved it: `before 4.34`, `4.34 to 4.57`, `5` or `unknown`"""
    config_keys: list[str]
    """The keys of tokenizer_config.json"""
    extra_ids: int | None
    """The number of sentinels declared; null when absent"""
    config_list_sentinels: int | None
    """Sentinels in the config's `additional_special_tokens`; null when there is no such list"""
    extra_special_tokens_type: str | None
    """The JSON type of `extra_special_tokens`; null when absent"""
    map_object_entries: list[str]
    """Listed tokens that special_tokens_map.json saves as objects, where loaders read that file"""
    add_prefix_space: str | None
    """As saved, in JSON; null when absent or null"""
    saved_paths: list[SavedPath]
    """Settings that name a file on the machine that saved it: `key`, and `path` in JSON"""
    legacy: bool | None
    """As saved; null when unset"""
    model_max_length: int | None
    """As saved; null when unset, which includes the 1e30 placeholder"""
    float_max_length: str | None
    """`model_max_length` in JSON, if it is NaN or a float that sets a limit"""
    non_numeric_max_length: str | None
    """`model_max_length` in JSON, if it is a string, a list or an object"""
    truncation_length: int | None
    """A length to truncate to, left over from training"""
    has_padding: bool
    """Padding is left over from training"""
    json_truncation: int | None
    """The length at which tokenizer.json cuts a text"""
    json_padding: int | None
    """The fixed length to which tokenizer.json pads a text"""
    cleans_up_spaces: bool
    """`clean_up_tokenization_spaces` is saved as true"""
    has_decoder_cleanup: bool
    """A step of tokenizer.json's decoder has `cleanup` on"""


def setting_facts(parsed: ParsedFolder) -> SettingFacts:
    values, json_file = parsed.config.values, parsed.tokenizer_json
    length = values.get("model_max_length", values.get("max_len"))
    is_bad_float = isinstance(length, float) and (math.isnan(length) or length <= _UNSET_MAX_LENGTH)
    truncation = as_int(values.get("max_length")) if "truncation_strategy" in values else None
    decoder = json_file.parts["decoder"] if json_file and json_file.parts else None
    prefix_space = values.get("add_prefix_space")
    return SettingFacts(
        tokenizer_class=parsed.declared_class,
        model_type=parsed.model.model_type or parsed.model.text_model_type,
        model_vocab_size=parsed.model.vocab_size,
        model_positions=parsed.model.positions,
        model_generates=parsed.model.generates,
        is_pipeline_component=bool(parsed.pipeline_class) or TEXT_ENCODER_CONFIG in parsed.present,
        model_takes_pairs=parsed.model.takes_pairs,
        save_era=save_era(parsed),
        config_keys=sorted(filter(None, map(as_name, values))),
        extra_ids=as_int(values.get("extra_ids")),
        config_list_sentinels=count_sentinels(parsed.config.old_list),
        extra_special_tokens_type=_new_list_type(parsed),
        map_object_entries=sorted(parsed.legacy_map.object_entries),
        add_prefix_space=None if prefix_space is None else quoted(prefix_space),
        saved_paths=[SavedPath(key, quoted(_last_part(values[key]))) for key in PATH_KEYS if key in values],
        legacy=as_bool(values.get("legacy")),
        model_max_length=as_int(
            int(length) if isinstance(length, float) and math.isfinite(length) else length
        ),
        float_max_length=quoted(length) if is_bad_float else None,
        non_numeric_max_length=quoted(length) if isinstance(length, str | list | dict) else None,
        truncation_length=(json_file.truncation_length if json_file else None) or truncation,
        has_padding=bool(json_file and json_file.has_padding) or "pad_to_multiple_of" in values,
        json_truncation=json_file.truncation_length if json_file else None,
        json_padding=json_file.fixed_padding if json_file else None,
        cleans_up_spaces=values.get("clean_up_tokenization_spaces") is True,
        has_decoder_cleanup=any(step.get("cleanup") is True for step in steps_of(decoder)),
    )


def save_era(parsed: ParsedFolder) -> str:
    values = parsed.config.values
    if "backend" in values or "is_local" in values or isinstance(values.get(NEW_LIST), list):
        return "5"
    if parsed.has_decoder:
        return "4.34 to 4.57"
    return "before 4.34" if values else "unknown"


def _new_list_type(parsed: ParsedFolder) -> str | None:
    values = parsed.config.values | parsed.legacy_map.values
    return _JSON_TYPES.get(type(values[NEW_LIST]), "scalar") if NEW_LIST in values else None


def _last_part(path: object) -> object:
    """The rest often holds its owner's name, and facts end up in published reports."""
    if not isinstance(path, str):
        return path
    *folders, name = re.split(r"[/\\]", path)
    return f"…/{name if name.endswith(('.json', '.model', '.txt')) else ''}" if folders else name
