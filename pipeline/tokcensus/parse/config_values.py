"""Boils a config.json down to the values whose type a release refuses, so that repos still share inputs."""

from collections.abc import Iterator

import msgspec

from tokcensus.files.json_text import JsonObject
from tokcensus.profiles.fields import config_class, fields
from tokcensus.profiles.profile import profiles

_KINDS = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "float",
    str: "string",
    list: "list",
    dict: "object",
}


class RefusedValue(msgspec.Struct, frozen=True):
    release: str
    key: str
    kind: str
    accepted: tuple[str, ...]


def refused_values(document: JsonObject) -> tuple[RefusedValue, ...]:
    found: list[RefusedValue] = []
    for profile in profiles():
        by_type = fields(profile.release).model_types
        if name := _class_of(document, by_type) or by_type.get(""):
            found += _refused(profile.release, name, document, "")
    return tuple(found)


def _class_of(config: JsonObject, by_type: dict[str, str]) -> str | None:
    model_type = config.get("model_type")
    return by_type.get(model_type) if isinstance(model_type, str) else None


def _refused(release: str, name: str, config: JsonObject, path: str) -> Iterator[RefusedValue]:
    kinds, parts = config_class(release, name)
    for key in sorted(config.keys() & kinds.keys()):
        if (kind := _kind(config[key])) not in kinds[key]:
            yield RefusedValue(release, path + key, kind, tuple(kinds[key]))
    for key, part_name in parts.items():
        part = config.get(key)
        if isinstance(part, dict) and (chosen := part_name or _class_of(part, fields(release).model_types)):
            yield from _refused(release, chosen, part, f"{path}{key}.")


def _kind(value: object) -> str:
    # Version 5 saves infinity as {"__float__": "Infinity"}.
    return "float" if isinstance(value, dict) and "__float__" in value else _KINDS[type(value)]
