"""Answers which values a release takes in config.json, and which special tokens its classes list unasked."""

import copy
import dataclasses
import inspect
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


def default_lists(transformers: Any, _: str, names: list[str]) -> dict[str, Any]:
    defaults = {}
    for name in names:
        try:
            settings = inspect.signature(getattr(transformers, name).__init__).parameters
        except (AttributeError, ImportError):
            continue
        tokens = getattr(settings.get("additional_special_tokens"), "default", None)
        if tokens and isinstance(tokens, list):
            defaults[name] = tokens
    return defaults


ANSWERS = {"config_class": config_class, "default_lists": default_lists}
