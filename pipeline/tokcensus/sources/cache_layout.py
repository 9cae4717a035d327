"""Finds the models in huggingface_hub's cache, and their commits.

The library's `scan_cache_dir` drops a whole repo for one dead link, and ignores what is known to be absent.
"""

import contextlib
import os
from pathlib import Path
from typing import NamedTuple

import msgspec

from tokcensus.errors import TokcensusError
from tokcensus.files import names
from tokcensus.sources.walking import walk

_MODEL_PREFIX = "models--"
_REPO_PREFIXES = (_MODEL_PREFIX, "datasets--", "spaces--", "kernels--")
_REPO_PARTS = ("snapshots", "blobs", "refs", ".no_exist", "trees")
# What the libraries keep beside the repos of a cache, and beside the cache in HF_HOME.
_IN_CACHE = frozenset({".locks", "blobs"})
_IN_HOME = frozenset({"hub", "xet", "datasets", "modules", "assets", "token", "stored_tokens"})
_OLDER_VARIABLES = ("TRANSFORMERS_CACHE", "PYTORCH_TRANSFORMERS_CACHE", "PYTORCH_PRETRAINED_BERT_CACHE")


class _Tree(msgspec.Struct):
    files: dict[str, msgspec.Raw]


class CachedModel(NamedTuple):
    folder: Path
    # None if no download got as far as a snapshot.
    commit: str | None
    # The user named this very snapshot.
    is_named: bool = False

    @property
    def repo_id(self) -> str:
        return self.folder.name.removeprefix(_MODEL_PREFIX).replace("--", "/")

    @property
    def snapshot(self) -> Path:
        return self.folder / "snapshots" / (self.commit or "")

    @property
    def ref(self) -> str | None:
        """The branch, tag or pull request that this commit was downloaded as; `main` before any other."""
        refs = self.folder / "refs"
        found = [
            path.relative_to(refs).as_posix() for path in refs.rglob("*") if _commit_of(path) == self.commit
        ]
        return min(found, key=lambda name: (name != "main", name), default=None)

    def other_commits(self) -> list["CachedModel"]:
        """Those of which a tokenizer was downloaded, or may have been."""
        if self.is_named:
            return []
        commits = (path.name for path in sorted(self.folder.glob("snapshots/*/")))
        others = (CachedModel(self.folder, commit) for commit in commits if commit != self.commit)
        return [other for other in others if other._may_have_tokenizer()]

    def _may_have_tokenizer(self) -> bool:
        gaps: list[str] = []
        return bool(names.tokenizer_folders(self.linked_files(gaps)) or gaps)

    def linked_files(self, gaps: list[str] | None = None) -> set[str]:
        """The paths of the files of interest that the snapshot names, even by a dead link.

        `gaps` gains a line for each folder that could not be searched.
        """
        return _known_paths(self.snapshot, gaps)

    def absent_files(self) -> set[str]:
        """Those that a download asked for, and that the commit does not have."""
        return _known_paths(self.folder / ".no_exist" / (self.commit or ""))

    def listed_files(self) -> set[str] | None:
        """All that the commit has on the Hub, if a download kept that list."""
        with contextlib.suppress(OSError, ValueError):
            listing = (self.folder / "trees" / f"{self.commit}.json").read_bytes()
            return set(msgspec.json.decode(listing, type=_Tree).files)
        return None


def default_caches() -> list[str]:
    """huggingface_hub's, and the one that transformers 4 uses in its place if one of its variables is set."""
    from huggingface_hub.constants import HF_HUB_CACHE  # slow to import

    older = next(filter(None, map(os.environ.get, _OLDER_VARIABLES)), HF_HUB_CACHE)
    caches = list(dict.fromkeys([str(Path(older).expanduser()), HF_HUB_CACHE]))
    return [cache for cache in caches if not _is_unused(Path(cache))] or caches[:1]


def cached_model_folder(repo_id: str) -> Path | None:
    folders = (Path(cache, _MODEL_PREFIX + repo_id.replace("/", "--")) for cache in default_caches())
    return next(filter(_is_repo, folders), None)


def _is_unused(cache: Path) -> bool:
    try:
        return not any(path.name.startswith(_MODEL_PREFIX) for path in cache.iterdir())
    except OSError as error:
        return isinstance(error, FileNotFoundError)


def models_in_cache(path: Path) -> list[CachedModel]:
    """`path` is HF_HOME, the cache in it, one model's folder or one of its snapshots."""
    if not path.is_dir():
        raise TokcensusError(f"no Hugging Face cache at {path}: it is not a folder")
    path = path.resolve() if path.name in ("", "..") else path.absolute()
    if models := [one] if (one := model_at(path)) else models_under(path):
        return models
    raise TokcensusError(f"the Hugging Face cache at {path} is empty: it has no {_MODEL_PREFIX}* folder")


def model_at(path: Path) -> CachedModel | None:
    if _is_model(path):
        return _best_snapshot(path)
    if path.parent.name == "snapshots" and _is_model(path.parent.parent):
        return CachedModel(path.parent.parent, path.name, is_named=True)
    return None


def models_under(folder: Path) -> list[CachedModel]:
    """Those of a cache, or of an HF_HOME."""
    found = [*folder.glob(f"{_MODEL_PREFIX}*"), *folder.glob(f"hub/{_MODEL_PREFIX}*")]
    return [_best_snapshot(path) for path in sorted(found) if _is_model(path)]


def cache_entries(folder: Path, subfolders: list[str]) -> set[str]:
    """The names in this folder that belong to a cache, and so are not to be searched as plain files."""
    entries = {name for name in subfolders if _is_repo(folder / name)}
    if entries:
        entries |= _IN_CACHE
    if "hub" in subfolders and any(map(_is_repo, folder.glob("hub/*--*"))):
        entries |= _IN_HOME
    return entries


def is_in_cache(path: Path) -> bool:
    """Whether writing there would change a cached repo, by whatever link it is reached."""
    real = path.resolve()
    return any(map(_is_repo, (real, *real.parents)))


def _is_repo(path: Path) -> bool:
    return path.name.startswith(_REPO_PREFIXES) and any(
        os.path.isdir(path / part)  # noqa: PTH112 (pathlib raises for another user's folder)
        for part in _REPO_PARTS
    )


def _is_model(path: Path) -> bool:
    is_closed = path.is_dir() and not os.access(path, os.R_OK | os.X_OK)  # it still gets its row
    return path.name.startswith(_MODEL_PREFIX) and (is_closed or _is_repo(path))


def _best_snapshot(folder: Path) -> CachedModel:
    """That of `main`, else the newest. A later commit of which only the config was fetched does not count."""
    main = _commit_of(folder / "refs" / "main")

    def rank(snapshot: Path) -> tuple[bool, bool, bool, float, str]:
        held = {path.rpartition("/")[2] for path in _known_paths(snapshot) if (snapshot / path).is_file()}
        has_vocabulary = not held.isdisjoint(names.VOCABULARY_FILES)
        has_tokenizer = not held.isdisjoint(names.TOKENIZER_FILES)
        return has_vocabulary, has_tokenizer, snapshot.name == main, snapshot.stat().st_mtime, snapshot.name

    with contextlib.suppress(OSError):
        if snapshots := [path for path in (folder / "snapshots").iterdir() if path.is_dir()]:
            return CachedModel(folder, max(snapshots, key=rank).name)
    return CachedModel(folder, None)


def _commit_of(ref: Path) -> str | None:
    with contextlib.suppress(OSError, ValueError):
        return ref.read_text(encoding="utf-8-sig").strip() if ref.is_file() else None
    return None


def _known_paths(root: Path, gaps: list[str] | None = None) -> set[str]:
    def note(path: Path, problem: str) -> None:
        if gaps is not None and os.path.isdir(path):  # noqa: PTH112 (a dead link in a cache stands for a file)
            gaps.append(f"{path.name}: {problem}")

    paths = (folder / name for folder, _, file_names in walk(root, note) for name in file_names)
    return set(filter(names.is_of_interest, (path.relative_to(root).as_posix() for path in paths)))
