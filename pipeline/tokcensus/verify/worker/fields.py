"""Answers which values a release takes in config.json, and what its classes do with single settings."""

import copy
import dataclasses
import inspect
import json
import typing
from collections.abc import Callable
from typing import Any

_SAMPLES: dict[str, Any] = {
    "null": None,
    "boolean": True,
    "integer": 1,
    "float": 1.0,
    "string": "x",
    "list": [],
    "object": {},
}


def config_class(transformers: Any, _: str, model_type: str | None) -> dict[str, Any]:
    """The config class of a model type, or of any unknown one, and the classes of its parts."""
    classes: dict[str, Any] = {}
    try:
        root = transformers.CONFIG_MAPPING[model_type] if model_type else transformers.PretrainedConfig
    except Exception:  # it needs a further package
        return {"name": None, "classes": {}}
    waiting = [root]
    while waiting:
        config = waiting.pop()
        nested = getattr(config, "sub_configs", None)
        # A part that is an AutoConfig names its own model type.
        parts = {
            key: part if issubclass(part, transformers.PretrainedConfig) else None
            for key, part in (nested.items() if isinstance(nested, dict) else ())
        }
        kinds = {
            field.name: accepted
            for field in (dataclasses.fields(config) if dataclasses.is_dataclass(config) else ())
            if len(accepted := [kind for kind in _SAMPLES if _takes(config, field, kind)]) < len(_SAMPLES)
        }
        classes[config.__name__] = {"kinds": kinds, "parts": {k: p and p.__name__ for k, p in parts.items()}}
        waiting += [part for part in parts.values() if part and part.__name__ not in classes]
    return {"name": root.__name__, "classes": classes}


def _takes(config: Any, field: Any, kind: str) -> bool:
    """False only if this field's own type check refuses every value of the kind that we can think of."""
    sample = _SAMPLES[kind]
    values = [sample, *(v for v in _literals(field.type) if type(v) is type(sample))]
    # Setting the field alone is far quicker than a whole load, which then only confirms a refusal.
    ways = (
        lambda value: setattr(object.__new__(config), field.name, value),
        lambda value: config.from_dict({field.name: value}),
    )
    return not all(_is_refused(way, field.name, copy.copy(value)) for way in ways for value in values)


def _is_refused(way: Callable[[Any], object], key: str, value: Any) -> bool:
    try:
        way(value)
    except Exception as error:
        return isinstance(error.__cause__, TypeError) and f"for field '{key}'" in str(error)
    return False


def _literals(annotation: Any) -> list[Any]:
    arguments = typing.get_args(annotation)
    if typing.get_origin(annotation) is typing.Literal:
        return list(arguments)
    return [value for argument in arguments for value in _literals(argument)]


def setting_defaults(transformers: Any, _: str, names: list[str], key: str) -> dict[str, Any]:
    """For those of the classes that have this setting."""
    defaults = {}
    for name in names:
        try:
            tokenizer = getattr(transformers, name)
            # A fast class of version 4 hands its settings to the slow one that it converts.
            owners = [*tokenizer.__mro__, getattr(tokenizer, "slow_tokenizer_class", None)]
        except (AttributeError, ImportError):
            continue
        for owner in filter(None, owners):
            if setting := inspect.signature(owner.__init__).parameters.get(key):
                defaults[name] = setting.default if isinstance(setting.default, bool | list) else None
                break
    return defaults


def loaded_parts(transformers: Any, folder: str) -> dict[str, Any]:
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        pipeline = json.loads(tokenizer.backend_tokenizer.to_str())
    except BaseException:
        return {}
    return {key: pipeline[key] for key in ("post_processor", "decoder")}


ANSWERS = {
    "config_class": config_class,
    "setting_defaults": setting_defaults,
    "loaded_parts": loaded_parts,
}
