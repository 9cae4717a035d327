"""Reads which model a folder says that it was trained from."""

import functools
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from tokcensus.files import names
from tokcensus.files.json_text import UnreadableError, as_object
from tokcensus.files.records import BlobLookup, Folder, Repo
from tokcensus.files.repair import load_repaired
from tokcensus.profiles.profile import profiles

_KEYS = {
    names.ADAPTER_CONFIG: "base_model_name_or_path",
    names.TOKENIZER_CONFIG: "name_or_path",
    names.MODEL_CONFIG: "_name_or_path",
}
DECLARING_FILES = frozenset(_KEYS)
_PART = r"\w(?:[\w.-]{0,94}\w)?"
_REPO_ID = re.compile(rf"({_PART}/)?{_PART}", re.ASCII)
_RELATIVE_PATH = re.compile(r"(?:\.\.?/)*(\w[\w./-]{0,200}?)/?")
_IN_CACHE = re.compile(r"models--([^/\\]+)")
# What training scripts call their folders.
_LOCAL_NAME = re.compile(
    r"^(outputs?|results?|models?|checkpoints?|runs?|saved?(_\w+)?|content|data|configs?)/|(^|/)checkpoint|\.json$"
)


class DeclaredBase(NamedTuple):
    # A repo id or a path, as written.
    value: str
    # Where it is written; None for the model card.
    file: str | None

    @property
    def basis(self) -> str:
        """That place, as a clause."""
        return (
            f"{self.file} names under {_KEYS[self.file]}" if self.file else "its model card names as the base"
        )

    @property
    def is_of_adapter(self) -> bool:
        return self.file == names.ADAPTER_CONFIG

    @property
    def sibling(self) -> str | None:
        """For a relative path: the name that this folder has in a crawl of the folder around it."""
        match = _RELATIVE_PATH.fullmatch(self.value)
        return match[1] if match else None

    @property
    def repo_id(self) -> str | None:
        """None for a local path."""
        name = cached[1].replace("--", "/") if (cached := _IN_CACHE.search(self.value)) else self.value
        if not _REPO_ID.fullmatch(name) or _LOCAL_NAME.search(name):
            return None
        # The oldest models have no owner, and begin with their type, as t5-small does.
        return name if "/" in name or name.split("-")[0] in profiles()[-1].model_types else None


def declared_bases(repo: Repo, files: Mapping[str, bytes]) -> list[DeclaredBase]:
    """The most trusted first."""
    in_files = (_declared_in(name, files[name]) for name in _KEYS if name in files)
    return [*([DeclaredBase(repo.base_model, None)] if repo.base_model else []), *filter(None, in_files)]


class DeclarationReader:
    """Reads the declarations of stored folders through a cache, since most tokenizer configs are copies."""

    def __init__(self, lookup: BlobLookup) -> None:
        self._read = functools.lru_cache(4096)(lambda name, key: _declared_in(name, lookup(key).data))

    def in_files(self, folder: Folder) -> list[DeclaredBase]:
        keys = {ref.name: ref.blob for ref in folder.files if ref.is_whole}
        return [found for name in _KEYS if name in keys and (found := self._read(name, keys[name]))]


def _declared_in(file: str, data: bytes) -> DeclaredBase | None:
    key = _KEYS[file]
    if key.encode() in data.replace(b"\0", b""):
        with suppress(UnreadableError):
            values = load_repaired(data)[0]
            value = values.get(key) or as_object(values.get("text_encoder")).get(key)
            return DeclaredBase(value, file) if isinstance(value, str) and value else None
    return None
