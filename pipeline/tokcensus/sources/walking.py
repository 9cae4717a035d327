"""Walks a local folder so that nothing in it is passed over in silence, and judges its links."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from tokcensus.files import names
from tokcensus.sources.sniff import looks_like

FOREIGN_LINK = "is a link out of the folder, to what seems to be another kind of file"
# A dead link with any other name, such as whisper-tiny.en, may stand for a model's folder.
_FILE_ENDING = re.compile(
    r"\.(safetensors|bin|pt|pth|ckpt|gguf|onnx|h5|msgpack|ot|npy|npz|pkl|model|spm|codes|tokenizer|jinja|json|jsonl"
    r"|txt|md|log|csv|tsv|parquet|arrow|ya?ml|toml|py|sh|png|jpe?g|wav|zip|tar|gz|so[.\d]*)$"
)
# How the Hub's cache, DVC and git-annex name the files that they link to.
_CONTENT_HASH = re.compile(r"[0-9a-f]{30}")


def walk(root: Path, on_gap: Callable[[Path, str], None]) -> Iterator[tuple[Path, list[str], list[str]]]:
    """As os.walk, through links too. `on_gap` gets each subfolder that could not be searched, and why."""
    followed: set[Path] = set()
    real_root = root.resolve()

    def on_error(error: OSError) -> None:
        on_gap(Path(error.filename), f"the folder cannot be read: {error.strerror}")

    for directory, subfolders, file_names in os.walk(root, onerror=on_error, followlinks=True):
        folder = Path(directory)
        if not os.access(folder, os.X_OK):  # its names can be listed, and none of them opened
            on_gap(folder, "the folder cannot be read: Permission denied")
            subfolders.clear()
            continue
        if folder != root and folder.is_symlink():
            target = folder.resolve()
            if folder.parent.resolve().is_relative_to(target):  # a loop
                if not target.is_relative_to(real_root):
                    on_gap(folder, "it is a link to a folder above the one that was named")
                subfolders.clear()
                continue
            if target in followed:  # or links to folders of links would multiply
                subfolders.clear()
            followed.add(target)
        for name in file_names:
            if not (_FILE_ENDING.search(name) or name.startswith(".") or os.path.exists(folder / name)):  # noqa: PTH110
                on_gap(folder / name, "it is a link that leads nowhere, and may stand for a folder")
        yield folder, subfolders, file_names


def is_foreign_link(path: Path, name: str, root: Path) -> bool:
    """Whether it leads out of `root` to what is plainly no such file, as a vocab.txt may to /etc/passwd."""
    target = Path(os.path.realpath(path))
    is_in_linked_folder = "/" in name and path.parent.is_symlink()  # as additional_chat_templates may be
    if not ((path.is_symlink() or is_in_linked_folder) and target.is_file()) or target.is_relative_to(
        root.resolve()
    ):
        return False
    # Many programs have a config.json, and behind a linked folder every file is its own namesake.
    is_namesake = target.name == path.name and name not in names.CONFIG_FILES and not is_in_linked_folder
    return not (is_namesake or _CONTENT_HASH.search(target.name) or looks_like(name, target))
