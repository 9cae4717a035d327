"""Reads which model a folder says that it was trained from."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from tokcensus.files import names
from tokcensus.files.json_text import UnreadableError, as_object
from tokcensus.files.records import Repo
from tokcensus.files.repair import load_repaired
from tokcensus.profiles.profile import profiles

_KEYS = (
    (names.ADAPTER_CONFIG, "base_model_name_or_path"),
    (names.TOKENIZER_CONFIG, "name_or_path"),
    (names.MODEL_CONFIG, "_name_or_path"),
)
_PART = r"[A-Za-z0-9](?:[\w.-]{0,94}[A-Za-z0-9])?"
_REPO_ID = re.compile(rf"({_PART}/)?{_PART}", re.ASCII)
_IN_CACHE = re.compile(r"models--([^/\\]+)")
# What training scripts call their folders.
_LOCAL_NAME = re.compile(
    r"^(outputs?|results?|models?|checkpoints?|runs?|saved?_?\w*|content|data|configs?)/|checkpoint|\.json$"
)


class DeclaredBase(NamedTuple):
    # A repo id or a path, as written.
    value: str
    # Where it is written, as a clause.
    basis: str

    @property
    def is_of_adapter(self) -> bool:
        return self.basis.startswith(names.ADAPTER_CONFIG)

    @property
    def repo_id(self) -> str | None:
        """None for a local path."""
        name = cached[1].replace("--", "/") if (cached := _IN_CACHE.search(self.value)) else self.value
        if not _REPO_ID.fullmatch(name) or _LOCAL_NAME.search(name):
            return None
        # The oldest models have no owner, and begin with their type, as t5-small does.
        return name if "/" in name or name.split("-")[0] in profiles()[-1].model_types else None


def declared_bases(repo: Repo, files: Mapping[str, bytes]) -> list[DeclaredBase]:
    found = [(repo.base_model, "its model card names as the base")]
    for file, key in _KEYS:
        with suppress(UnreadableError):
            values = (
                load_repaired(files[file])[0]
                if key.encode() in files.get(file, b"").replace(b"\0", b"")
                else {}
            )
            value = values.get(key) or as_object(values.get("text_encoder")).get(key)
            found.append((value, f"{file} names under {key}"))
    return [DeclaredBase(value, basis) for value, basis in found if isinstance(value, str) and value]
