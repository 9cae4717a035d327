"""The user's cache folder: what lies where, how large it is, and how to empty it."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import platformdirs

_HASH = "[0-9a-f]" * 24
_LIBS = ("lib/*", "Lib")
# TOKCENSUS_CACHE may name a folder that holds other things too, so only these are counted and deleted.
_OF_BUILDS = (
    f"environments/{_HASH}*",
    "environments/bytecode",
    "environments/downloads",
    f"builds/{_HASH}.json",
)
_OF_RESULTS = (
    *("observations/observed_folders", "observations/observations", "observations/comparisons"),
    *(f"results/{_HASH}", f"quirks/{_HASH}"),  # as 0.1.0 kept them
)


class CacheUse(NamedTuple):
    folder: str
    # The version of transformers in each environment.
    builds: list[str]
    # A file that several environments share counts once.
    build_bytes: int
    result_bytes: int


def cache_root() -> Path:
    return Path(os.environ.get("TOKCENSUS_CACHE") or platformdirs.user_cache_dir("tokcensus")).absolute()


def cache_use() -> CacheUse:
    from packaging.version import Version

    records = _found([f"environments/{_HASH}/{lib}/site-packages/transformers-*.dist-info" for lib in _LIBS])
    builds = sorted((record.stem.removeprefix("transformers-") for record in records), key=Version)
    return CacheUse(str(cache_root()), builds, _bytes_in(_found(_OF_BUILDS)), _bytes_in(_results()))


def clear_cache() -> None:
    for path in [*_found(_OF_BUILDS), *_results()]:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def _results() -> list[Path]:
    """A store keeps its own under the same names, and those are no cache."""
    return [] if (cache_root() / "snapshots").exists() else _found(_OF_RESULTS)


def _found(patterns: Sequence[str]) -> list[Path]:
    return [path for pattern in patterns for path in cache_root().glob(pattern)]


def _bytes_in(paths: list[Path]) -> int:
    walked = (step for path in paths for step in os.walk(path))
    files = (os.lstat(f"{parent}/{name}") for parent, _, names in walked for name in names)
    return sum({(file.st_dev, file.st_ino): file.st_size for file in files}.values())
