"""Writes a tokenizer's files where a worker loads them, as data that leads nowhere else."""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from tokcensus.files import names
from tokcensus.files.lookalikes import sought_part
from tokcensus.parse.settings import PATH_KEYS

# What the Hub allows in a name. No part can be empty, begin with a dot or hold another separator.
_PART = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,95}"
_SAFE_NAME = re.compile(rf"{_PART}(/{_PART})?")
_SAFE_SUBFOLDER = re.compile(rf"({_PART}(/{_PART}){{0,4}})?")
# Version 4 looks for a model type in the path, and finds none in this.
_NEUTRAL = "0"
# An absolute path or one that climbs, alone or among options such as MeCab's "-d /usr/lib/dic".
_LEAVES_THE_FOLDER = re.compile(
    r"""(^|[\s="']|-[a-z])(~\w*/|/|[A-Za-z]:[\\/])\S|(?<![\w.])\.\.[/\\]|^\.\.$"""
)
_HOLDS_TEXT = re.compile(r".*_tokens?|added_tokens_decoder|chat_template")
_CONFIG = re.compile(r"(\w+_)?config(\..+)?\.json|special_tokens_map\.json")


class LoadFolder(NamedTuple):
    """Where a tokenizer lies, and what it is loaded by: its name, its subfolder and perhaps a class."""

    # A folder of its own, in the workers' scratch folder.
    folder: str
    name: str
    subfolder: str
    # None stands for AutoTokenizer.
    class_name: str | None = None


def load_folder_of(
    folder: str, hub_name: str | None, subfolder: str, pipeline_class: str | None
) -> LoadFolder:
    name = (hub_name or "").partition("@")[0]
    if pipeline_class or not _SAFE_NAME.fullmatch(name):  # diffusers loads a component by its local path
        return LoadFolder(folder, _NEUTRAL, "", pipeline_class)
    return LoadFolder(folder, name, subfolder if _SAFE_SUBFOLDER.fullmatch(subfolder) else _NEUTRAL)


def lay_out(
    scratch: Path,
    place: LoadFolder,
    files: Mapping[str, bytes],
    lookalikes: Iterable[str] = (),
    *,
    is_local: bool = False,
) -> list[str]:
    """Writes the files for a load, and gives the config keys whose paths were withheld from it.

    The callers pass only the known file names, and none of those is code.
    """
    root, withheld = scratch / place.folder / place.name, []

    def stand_in(key: str, path: str) -> str:
        """A path that exists nowhere, unless the real one leads to a copy of one of the files."""
        if is_local and os.path.isfile(path):  # noqa: PTH113 (pathlib raises for a closed folder)
            if own := next((name for name in files if _has_content(Path(path), files[name])), None):
                return Path(place.name, place.subfolder, own).as_posix()
            withheld.append(key)
        file_name = re.search(r"(?<![^/\\])\w[\w.-]*\.(json|model|spm|txt)\Z", path, re.ASCII)
        return f"outside-the-folder/{file_name[0] if file_name else 'file'}"

    (root / place.subfolder).mkdir(parents=True)
    for name, data in files.items():
        (path := root / place.subfolder / name).parent.mkdir(exist_ok=True)
        path.write_bytes(_without_paths(data, stand_in) if _CONFIG.fullmatch(name) else data)
    # On the Hub a load lists the whole repo, and on disk only its root. Empty files stand for what it sees.
    for path_in_repo in [*lookalikes, *(names.DEFINING_FILES.intersection(files) if place.subfolder else ())]:
        if part := sought_part(path_in_repo):
            (root / f"other-{re.sub(r'[^a-z.]', '_', part)}-file").touch()
    return withheld


def _has_content(path: Path, data: bytes) -> bool:
    with suppress(OSError):
        return 0 < len(data) == path.stat().st_size and path.read_bytes() == data
    return False


def _without_paths(config: bytes, stand_in: Callable[[str, str], str]) -> bytes:
    """Replaces each path in a config, since a class opens whatever its config names."""

    def replaced(value: Any, key: str) -> Any:
        if isinstance(value, dict):
            return {
                k: inner if _HOLDS_TEXT.fullmatch(k) else replaced(inner, k) for k, inner in value.items()
            }
        if isinstance(value, list):
            return [replaced(inner, key) for inner in value]
        is_path = isinstance(value, str) and value and (key in PATH_KEYS or _LEAVES_THE_FOLDER.search(value))
        return stand_in(key, value) if is_path else value

    with suppress(ValueError, RecursionError):  # transformers cannot read it either
        written = json.loads(config.decode())
        text = json.dumps(replaced(written, ""))
        return config if text == json.dumps(written) else text.encode()
    return config
