"""Finds the transformers that the user's own programs import."""

import os
import shutil
import sys
from collections.abc import Sequence
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from tokcensus.builds.environments import Build, existing_build, prepare


def current_build(packages: Sequence[str] = ()) -> Build | None:
    """That of this Python, or else of the first on the PATH that has one.

    pipx and pre-commit give tokcensus an environment of its own, and leave the user's on the PATH.
    """
    if own := existing_build(Path(sys.executable)):
        return own
    try:  # a worker does not see the user's site-packages or PYTHONPATH, so it takes that release
        return prepare(version("transformers"), packages)
    except PackageNotFoundError:
        folders = filter(os.path.isabs, dict.fromkeys(os.get_exec_path()))
        pythons = filter(None, (shutil.which("python3", path=folder) for folder in folders))
        return next(filter(None, map(existing_build, map(Path, pythons))), None)
