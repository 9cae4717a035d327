"""What `verify` keeps in the user's cache folder, outside any store."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tokcensus.builds.environments import cache_root
from tokcensus.compare.samples import method_id
from tokcensus.store.layout import Store
from tokcensus.store.parts import sort_parts
from tokcensus.store.verifications import comparisons_folder


def cache_folder(name: str) -> Path:
    """One for each version of the comparison, since another's results are of no use."""
    return cache_root() / name / method_id()


@contextlib.contextmanager
def passing_store() -> Iterator[Store]:
    """A store for one audit. Its files go with it; its results stay, so that a repeat loads nothing."""
    with tempfile.TemporaryDirectory(prefix="tokcensus-") as root:
        store, results = Store(root), cache_folder("results")
        with contextlib.suppress(OSError):  # a read-only cache, or no links: the results go too
            if any(sort_parts(folder)[1] for folder in (results, results / comparisons_folder(store).name)):
                shutil.rmtree(results)  # what is lost can be loaded again
            results.mkdir(mode=0o700, parents=True, exist_ok=True)
            if os.access(results, os.W_OK):
                store.verified.symlink_to(results, target_is_directory=True)
        yield store
