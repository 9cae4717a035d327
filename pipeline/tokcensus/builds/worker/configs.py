"""Answers what can make one repo load unlike others with the same tokenizer files: its name or its config."""

from __future__ import annotations

import copy
import importlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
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
_MOST_REFUSED = 20


def screen(transformers: Any, folder: str, configs: list[str]) -> dict[str, Any]:
    """The repo names that this build treats specially, and those of these model configs that it refuses."""
    refused = [name for name in configs if _refuses_config(transformers, Path(folder, name))]
    auto = importlib.import_module(transformers.AutoTokenizer.__module__)
    return {"names": list(getattr(auto, "MODEL_IDS_TO_TOKENIZERS_BACKEND", [])), "refused": refused}


def refused_values(transformers: Any, path: str) -> dict[str, Any]:
    """The values of a config.json whose type this build refuses, each with the JSON types that it takes."""
    found: list[dict[str, str]] = []
    try:
        config = json.loads(Path(path).read_bytes())
        while len(found) < _MOST_REFUSED and (refusal := _type_refusal(transformers, config)):
            key, holder = _find_refused(config, refusal)
            kind, taken = _kind(holder[refusal[0]]), []
            for name, sample in _SAMPLES.items():
                holder[refusal[0]] = copy.copy(sample)
                if not _is_refused_there(transformers, config, holder, refusal[0]):
                    taken.append(name)
            del holder[refusal[0]]
            found.append({"file": "config.json", "key": key, "found": kind, "expected": " or ".join(taken)})
    except Exception:  # the load's own error still says what stopped it
        pass
    return {"values": found}


def _refuses_config(transformers: Any, folder: Path) -> bool:
    try:
        model_type = json.loads((folder / "config.json").read_bytes()).get("model_type")
        # AutoTokenizer gets past an unknown model type, by reading the file with the base class.
        is_known = model_type in transformers.CONFIG_MAPPING
        reader = transformers.AutoConfig if is_known else transformers.PretrainedConfig
        reader.from_pretrained(str(folder), trust_remote_code=False)
    except Exception:
        return True
    return False


def _type_refusal(transformers: Any, config: dict[str, Any]) -> tuple[str, str] | None:
    """The field whose type is refused first, and the error's text."""
    is_known = config.get("model_type") in transformers.CONFIG_MAPPING
    try:
        reader = (
            transformers.CONFIG_MAPPING[config["model_type"]] if is_known else transformers.PretrainedConfig
        )
        reader.from_dict(copy.deepcopy(config))
    except Exception as error:
        if isinstance(error.__cause__, TypeError) and (field := re.search(r"for field '(\w+)'", str(error))):
            return field[1], str(error)
    return None


def _find_refused(config: dict[str, Any], refusal: tuple[str, str]) -> tuple[str, dict[str, Any]]:
    """The path of the refused value, and the config or nested config that holds it."""
    holders = list(_holders(config, refusal[0], ""))
    quoted = [(path, part) for path, part in holders if f"(value: {part[refusal[0]]!r})" in refusal[1]]
    return (quoted or holders)[0]


def _is_refused_there(transformers: Any, config: dict[str, Any], holder: dict[str, Any], field: str) -> bool:
    refusal = _type_refusal(transformers, config)
    return refusal is not None and refusal[0] == field and repr(holder[field]) in refusal[1]


def _holders(config: dict[str, Any], field: str, path: str) -> Iterator[tuple[str, dict[str, Any]]]:
    if field in config:
        yield path + field, config
    for key, part in config.items():
        if isinstance(part, dict):
            yield from _holders(part, field, f"{path}{key}.")


def _kind(value: object) -> str:
    return next(name for name, sample in _SAMPLES.items() if type(sample) is type(value))


ANSWERS = {"screen": screen, "refused_values": refused_values}
