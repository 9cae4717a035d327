"""A census of tokenizers on the Hugging Face Hub.

The names in `__all__` are the whole public interface; every submodule is internal.
"""

import os

from tokcensus.census import Census
from tokcensus.errors import TokcensusError
from tokcensus.version import __version__

__all__ = ["Census", "TokcensusError", "__version__", "open"]


def open(store: str | os.PathLike[str] = "data", snapshot: str | None = None) -> Census:
    """Open one crawl of a store: the latest, unless `snapshot` names another."""
    return Census(store, snapshot)
