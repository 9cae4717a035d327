"""Writes repaired files to another folder, or in place with a backup."""

import contextlib
import functools
import operator
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import filelock

from tokcensus.errors import TokcensusError
from tokcensus.files import names
from tokcensus.fix.edits import INDEX_ABOVE, Files, changed_names, document, with_values, without_index
from tokcensus.fix.result import Repair
from tokcensus.sources.cache_layout import is_in_cache
from tokcensus.store.parts import write_atomically

# A backup must not pass for a tokenizer, even once it is uploaded with the rest of the folder.
_OLD, _NEW = ".orig", ".new"
_DRAFT, _LOCK = "draft", "lock"


def by_folder(repairs: Iterable[tuple[Path, Repair]]) -> dict[Path, tuple[Files, Files]]:
    """The old and new files of each folder. A pipeline's model_index.json comes after its tokenizers."""
    folders: dict[Path, tuple[Files, Files]] = {}
    indexes: list[tuple[Path, Repair]] = []
    for folder, repair in repairs:
        folders[folder] = without_index(repair.source.files), without_index(repair.files)
        if INDEX_ABOVE in repair.files and repair.source.is_index_in_target:
            indexes.append((Path(os.path.normpath(folder / "..")), repair))
    for parent, (source, files, result) in indexes:
        index = {names.MODEL_INDEX: source.files[INDEX_ABOVE]}
        old, new = (index | side for side in folders.get(parent, ({}, {})))
        if INDEX_ABOVE in result.diffs:
            entry = {source.component: document(files, INDEX_ABOVE)[source.component]}
            new = with_values(new, entry, names.MODEL_INDEX)
        folders[parent] = old, new
    return folders


def refuse_cache(folder: Path, instead: str) -> None:
    if is_in_cache(folder):
        raise TokcensusError(f"{folder} is in a Hugging Face cache, which is never written to; {instead}")


def write_out(folders: Mapping[Path, Files], on_written: Callable[[Path], None]) -> None:
    """Replaces no file, and refuses a folder that has files of another tokenizer."""
    for folder, files in folders.items():
        refuse_cache(folder, "name another folder")
        for name in sorted(files.keys() | names.DEFINING_FILES):
            if os.path.lexists(folder / name) and (
                name not in files or _content(folder / name) != files[name]
            ):
                raise TokcensusError(
                    f"{folder} already has another {name}; "
                    "name an empty folder, or use --in-place, which keeps a backup"
                )
    for folder, files in folders.items():
        for name in _in_safe_order(files):
            if not (folder / name).exists():
                write_atomically(folder / name, files[name])
        on_written(folder)


def write_in_place(folder: Path, old: Files, new: Files) -> Path:
    """Gives the backup's folder. It first holds the new files too, so that a later run can finish the job."""
    root = folder / names.BACKUP_FOLDER
    if link := next((path for path in (root, root / _DRAFT, root / _LOCK) if path.is_symlink()), None):
        raise TokcensusError(f"{link} is a link, and backups are not written through one")
    root.mkdir(exist_ok=True)
    with filelock.FileLock(root / _LOCK):
        if stale := next((name for name in new if _content(folder / name) != old.get(name)), None):
            raise TokcensusError(f"{folder / stale} changed while the repair was worked out; run it again")
        write_atomically(root / ".gitignore", b"*\n")
        shutil.rmtree(draft := root / _DRAFT, ignore_errors=True)
        draft.mkdir(mode=0o700)  # closed until each file in it has its mode
        for name in changed_names(old, new):
            # A new file is made from the others, so it is no more open than the most closed of them.
            models = [folder / name] if name in old else [folder / other for other in old]
            for ending, content in {_NEW: new[name], _OLD: old.get(name)}.items():
                if content is not None:
                    write_atomically(path := draft / f"{name}{ending}", content)
                    _make_like(path, models or [path])
        _make_like(draft, [folder])
        for path in (root, root / _LOCK, root / ".gitignore"):
            _give_owner(path, folder)
        number = max((int(path.name) for path in root.iterdir() if path.name.isdecimal()), default=0) + 1
        backup = draft.rename(root / str(number))
        _move_in(backup)
    return backup


def _make_like(path: Path, models: Sequence[Path]) -> None:
    """Gives it the owner of the first model, and the permissions that all of them have."""
    mode = functools.reduce(operator.and_, (model.stat().st_mode for model in models))
    _give_owner(path, models[0])
    path.chmod(mode & 0o777)


def _give_owner(path: Path, model: Path) -> None:
    if not hasattr(os, "chown"):
        return
    # Of a link, the owner is whoever made it. Only root may give a file away; others can keep its group.
    wanted = model.stat() if model.is_dir() else model.lstat()
    with contextlib.suppress(PermissionError):
        os.chown(path, wanted.st_uid if os.geteuid() == 0 else -1, wanted.st_gid, follow_symlinks=False)


def unfinished_repairs(root: Path) -> Iterator[Path]:
    """The backups under `root` whose run was killed before all the new files were in place."""
    for directory, subfolders, _ in os.walk(root):
        if Path(directory).name == names.BACKUP_FOLDER:
            backups = (Path(directory, name) for name in sorted(subfolders) if name.isdecimal())
            yield from (backup for backup in backups if _waiting(backup))


def finish(backup: Path) -> None:
    folder = backup.parents[1]
    refuse_cache(folder, "use --out DIR")
    with filelock.FileLock(backup.with_name(_LOCK)):
        for name in _waiting(backup):
            if _content(folder / name) != _content(backup / f"{name}{_OLD}"):
                raise TokcensusError(
                    f"{folder / name} was edited after a repair was cut short; "
                    f"restore the {_OLD} files of {backup} if you want them, then delete that folder"
                )
        _move_in(backup)


def _waiting(backup: Path) -> list[str]:
    if backup.is_symlink():
        return []
    edited = names.KNOWN_FILES | {names.MODEL_INDEX}
    return _in_safe_order(name for name in edited if (backup / f"{name}{_NEW}").is_file())


def _move_in(backup: Path) -> None:
    """A rename replaces a link, and leaves what it led to alone."""
    folder, waiting = backup.parents[1], _waiting(backup)
    try:
        for name in waiting:
            (backup / f"{name}{_NEW}").replace(folder / name)
    except (OSError, KeyboardInterrupt) as error:
        left = _waiting(backup)
        written = ", ".join(name for name in waiting if name not in left) or "no file"
        raise TokcensusError(
            f"the repair of {folder} stopped ({getattr(error, 'strerror', 'interrupted')}). "
            f"It wrote {written}, and not {', '.join(left) or 'any other'}. "
            f"The old files are in {backup}; run fix with --in-place again to finish it"
        ) from None


def _in_safe_order(file_names: Iterable[str]) -> list[str]:
    """The config names the class, so it comes only once the files that the class will read are there."""
    return sorted(file_names, key=lambda name: (name == names.TOKENIZER_CONFIG, name))


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
