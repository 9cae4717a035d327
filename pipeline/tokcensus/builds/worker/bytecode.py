"""Compiles each source file once for all the environments, most of whose files are the same."""

from __future__ import annotations

import _imp
import contextlib
import hashlib
import marshal
import os
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from typing import Any


def share_bytecode(folder: Path, environment: str) -> None:
    """Keeps the bytecode of the modules under `environment` in `folder`, by a hash of their source."""
    usual = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> Any:
        if not loader.path.startswith(environment):
            return usual(loader, name)
        source = loader.get_data(loader.path)
        kept = f"{folder}/{hashlib.sha256(MAGIC_NUMBER + source).hexdigest()}"
        try:
            code = marshal.loads(loader.get_data(kept))
        except (OSError, EOFError, ValueError):
            code = loader.source_to_code(source, loader.path)
            with contextlib.suppress(OSError):  # as it is once the worker is confined
                (draft := Path(f"{kept}.{os.getpid()}")).write_bytes(marshal.dumps(code))
                draft.replace(kept)
        # As Python does for a .pyc that has moved.
        _imp._fix_co_filename(code, loader.path)  # type: ignore[attr-defined]
        return code

    with contextlib.suppress(OSError):
        folder.mkdir(exist_ok=True)
    SourceFileLoader.get_code = get_code  # type: ignore[assignment]
