"""Reads tokenizers from local folders, loose files and any Hub cache among them."""

import contextlib
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from tokcensus.errors import TokcensusError
from tokcensus.escaping import storable
from tokcensus.files import names
from tokcensus.files.json_text import OverLimitError, UnreadableError
from tokcensus.files.lookalikes import lookalikes
from tokcensus.files.records import Blob, FileRef, Folder, Reading, Repo, Status, whole_blob
from tokcensus.profiles.profile import name_patterns
from tokcensus.sources.cache_layout import CachedModel, cache_entries, model_at, models_in_cache, models_under
from tokcensus.sources.cached_repo import read_cached
from tokcensus.sources.disk import read_file, read_pipeline_class, read_ref
from tokcensus.sources.sniff import SNIFF_BYTES, identify, looks_like_tokenizer_file
from tokcensus.sources.walking import FOREIGN_LINK, is_foreign_link, walk

_SKIPPED_FOLDERS = frozenset(
    {
        ".git",
        ".hg",
        ".venv",
        "__MACOSX",
        "__pycache__",
        "node_modules",
        ".ipynb_checkpoints",
        names.BACKUP_FOLDER,
    }
)
# What browsers and editors make of a name: "Tokenizer_config (1).json.txt".
_DOWNLOAD_NAME = re.compile(r"(\w+?)(?: ?\(\d+\)| - copy| copy)?\.json(?:\.txt)?")
_LOOSE_SUFFIXES = frozenset({"", ".json", ".txt"})
NOTHING_FOUND = "no tokenizer files were found under this path"


class LocalInput(NamedTuple):
    """A folder's files by standard name, one loose file, a cached model, or a folder without a tokenizer."""

    repo_id: str
    origin: Path
    files: dict[str, Path]
    is_copy: bool = False
    cached: CachedModel | None = None
    # Why it cannot be read.
    problem: str | None = None
    # The path that the user named has no tokenizer anywhere below it.
    path_has_no_tokenizer: bool = False


def find_inputs(
    paths: Sequence[Path],
    caches: Sequence[Path] = (),
    *,
    every_commit: bool = False,
    with_subfolders: bool = True,
) -> list[LocalInput]:
    """A program may pin any commit that a cache holds. A survey counts each model once."""
    found: dict[Path, LocalInput] = {}
    for path in paths:
        if not (path.is_dir() or path.is_file()):
            raise TokcensusError(
                f"{path}: {'not a regular file' if path.exists() else 'no such file or folder'}"
            )
        path = Path(os.path.abspath(path))  # noqa: PTH100 - resolve() would rename a Hub cache's symlinks
        inputs = list(_walk(path, with_subfolders)) if path.is_dir() else []
        has_none = all(map(_is_bare_model, inputs))
        for item in inputs or [LocalInput(path.name, path, {})]:
            found.setdefault(item.origin, item._replace(path_has_no_tokenizer=has_none))
    models = [item.cached for item in found.values() if item.cached]
    models += (model for cache in caches for model in models_in_cache(cache))
    others = [other for model in models for other in model.other_commits()] if every_commit else []
    cached = _name_cached(models, others)
    plain = _name_plain([item for item in found.values() if not item.cached])
    # Beside names on the Hub, a path must not pass for one.
    taken = {item.repo_id for item in cached}
    return cached + [
        item._replace(repo_id=f"./{item.repo_id}")
        if taken and (item.repo_id in taken or name_patterns(item.repo_id))
        else item
        for item in plain
    ]


def _is_bare_model(item: LocalInput) -> bool:
    return bool(item.files) and item.files.keys().isdisjoint(names.TOKENIZER_FILES)


def _name_plain(items: list[LocalInput]) -> list[LocalInput]:
    if not items:
        return []
    copies = names.checkpoint_copies(item.origin.as_posix() for item in items)
    # Two arguments may both hold a "model" folder; those are told apart by as much path as it takes.
    repeats = Counter(item.repo_id for item in items)
    shared = Path(os.path.commonpath([item.origin.parent for item in items]))
    return [
        item._replace(
            repo_id=storable(
                item.repo_id if repeats[item.repo_id] == 1 else item.origin.relative_to(shared).as_posix()
            ),
            is_copy=item.origin.as_posix() in copies,
        )
        for item in items
    ]


def _name_cached(models: list[CachedModel], others: list[CachedModel]) -> list[LocalInput]:
    """The inputs may hold several commits of a model. All but the first are told apart as `name@commit`."""
    named: dict[str, LocalInput] = {}
    seen = set()
    first_commits = {(model.repo_id, model.commit) for model in models}

    def rank(model: CachedModel) -> tuple[bool, str, int]:
        """Of two downloads of one commit, the fuller is read."""
        return (model.repo_id, model.commit) not in first_commits, model.repo_id, -len(model.linked_files())

    for model in sorted([*models, *others], key=rank):
        is_first = model.repo_id not in named
        if is_first or (model.commit and (model.repo_id, model.commit) not in seen):
            name = model.repo_id if is_first else f"{model.repo_id}@{model.commit}"
            named[name] = _cached_input(model)._replace(repo_id=storable(name))
        seen.add((model.repo_id, model.commit))
    return list(named.values())


def _cached_input(model: CachedModel) -> LocalInput:
    return LocalInput(model.repo_id, model.snapshot, {}, cached=model)


def read_input(item: LocalInput, *, exact: bool = False) -> tuple[Repo, list[Blob]]:
    reading: Reading = "exact" if exact else "repaired"
    if item.cached:
        return read_cached(item.repo_id, item.cached, reading)
    repo = Repo(item.repo_id, "path")
    blobs: list[Blob] = []
    if item.problem:
        return repo.ended("failed", storable(item.problem)), []
    reason = NOTHING_FOUND if item.path_has_no_tokenizer else "the folder holds no tokenizer files"
    empty = repo.ended("no_tokenizer", reason)
    if not item.files and item.origin.is_dir():
        return empty, []
    try:
        if item.files:
            folder = _read_folder(item, reading, blobs)
            return (
                repo.with_folders([folder]) if folder.has_tokenizer else replace(empty, folders=[folder])
            ), blobs
        blob = whole_blob(read_file(item.origin))
        ref = FileRef(_loose_name(item.origin, blob.data), blob.key)
        return repo.with_folders([Folder("", (ref,), "single")]), [blob]
    except OSError as error:
        return repo.ended(
            "failed", storable(f"{Path(error.filename or item.origin).name}: {error.strerror}")
        ), []
    except UnreadableError as error:
        status: Status = "too_large" if isinstance(error, OverLimitError) else "unreadable"
        return repo.ended(status, storable(f"{item.origin.name}: {error}")), []


def _read_folder(item: LocalInput, reading: Reading, blobs: list[Blob]) -> Folder:
    refs = []
    for name, path in sorted(item.files.items()):
        is_misnamed = "/" not in name and path.name != name
        refs.append(replace(read_ref(name, path, blobs.append), saved_as=path.name if is_misnamed else None))
    own_names = [ref.name for ref in refs if not ref.saved_as]
    seen = lookalikes(own_names, (path.name for path in item.origin.iterdir()))
    return Folder("", tuple(refs), reading, item.is_copy, seen, read_pipeline_class(item.origin))


def _loose_name(path: Path, data: bytes) -> str:
    if path.name == names.VOCAB_TXT and not looks_like_tokenizer_file(data[:SNIFF_BYTES]):
        return path.name
    name = identify(data)
    # Content cannot tell the SentencePiece files apart, nor a short config from a map of special tokens.
    alike = names.SENTENCEPIECE_FILES if name == names.SPIECE_MODEL else ()
    is_short_config = name == names.SPECIAL_TOKENS_MAP and path.name == names.TOKENIZER_CONFIG
    return path.name if path.name in alike or is_short_config else name


def _walk(root: Path, with_subfolders: bool) -> Iterator[LocalInput]:
    if model := model_at(root):
        yield _cached_input(model)
        return
    inputs: list[LocalInput] = []
    bare_models: list[LocalInput] = []

    def name_of(path: Path) -> str:
        return root.name if path == root else path.relative_to(root).as_posix()

    def note_gap(path: Path, problem: str) -> None:
        inputs.append(LocalInput(name_of(path), path, {}, problem=problem))

    for folder, subfolders, file_names in walk(root, note_gap):
        if not with_subfolders:
            subfolders.clear()
        if of_cache := cache_entries(folder, subfolders):
            yield from map(_cached_input, models_under(folder))
        subfolders[:] = sorted(set(subfolders) - _SKIPPED_FOLDERS - of_cache)
        files = {
            name: path
            for file_name in sorted(file_names, key=lambda name: (name in names.KNOWN_FILES, name))
            if (name := _standard_name(file_name)) and _is_file_or_dead_link(path := folder / file_name)
        }
        found = LocalInput(name_of(folder), folder, files)
        if not files.keys().isdisjoint(names.TOKENIZER_FILES):
            encoder = names.text_encoder_path(folder.name)
            if encoder and (folder.parent / encoder).is_file():
                files[names.TEXT_ENCODER_CONFIG] = folder.parent / encoder
            files |= _named_templates(folder)
            inputs.append(found._replace(problem=_link_problem(files, root)))
            continue
        others = (folder / name for name in sorted(set(file_names) - names.KNOWN_FILES - of_cache))
        if loose := [LocalInput(p.relative_to(root).as_posix(), p, {}) for p in others if _is_loose(p)]:
            inputs += loose
        elif names.MODEL_CONFIG in files and _is_model_config(files[names.MODEL_CONFIG]):
            bare_models.append(found)
    yield from inputs
    # A checkpoint, or a part of a pipeline, has its tokenizer nearby.
    served = {
        item.origin.parent if names.text_encoder_path(item.origin.name) else item.origin for item in inputs
    }
    yield from (item for item in bare_models if served.isdisjoint([item.origin, *item.origin.parents]))


def _named_templates(folder: Path) -> dict[str, Path]:
    paths = folder.glob(f"{names.CHAT_TEMPLATE_FOLDER}/*.jinja")
    by_name = {storable(path.relative_to(folder).as_posix()): path for path in paths}
    return {
        name: path for name, path in by_name.items() if names.is_known(name) and _is_file_or_dead_link(path)
    }


def _link_problem(files: dict[str, Path], root: Path) -> str | None:
    foreign = [name for name, path in files.items() if is_foreign_link(path, name, root)]
    return f"{foreign[0]} {FOREIGN_LINK}" if foreign else None


def _is_model_config(path: Path) -> bool:
    """Many programs have a config.json."""
    with contextlib.suppress(OSError, UnreadableError):
        return b'"model_type"' in read_file(path, names.MODEL_CONFIG).replace(b"\0", b"")
    return False


def _standard_name(file_name: str) -> str | None:
    match = _DOWNLOAD_NAME.fullmatch(file_name.lower())
    name = f"{match[1]}.json" if match else file_name
    return name if names.is_known(name) else None


def _is_file_or_dead_link(path: Path) -> bool:
    return path.is_file() or not path.exists()  # reading a pipe or a device would hang


def _is_loose(path: Path) -> bool:
    if path.suffix.lower() not in _LOOSE_SUFFIXES or path.name.startswith(".") or not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            return looks_like_tokenizer_file(file.read(SNIFF_BYTES))
    except OSError:
        return False
