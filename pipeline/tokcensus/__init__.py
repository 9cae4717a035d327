"""A census of tokenizers on the Hugging Face Hub.

The names in `__all__` are the whole public interface; every submodule is internal.
"""

import os

from tokcensus.errors import TokcensusError
from tokcensus.version import __version__

# The command runs this file before it can catch Ctrl-C, so even `typing` is imported later.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from tokcensus.api import check, compare
    from tokcensus.checking.result import CheckResult
    from tokcensus.query.census import Census
    from tokcensus.side_by_side.result import CompareResult
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


_MODULE_OF = {
    "Census": "query.census",
    "CheckResult": "checking.result",
    "CompareResult": "side_by_side.result",
    "check": "api",
    "compare": "api",
}
__all__ = [
    "Census",
    "CheckResult",
    "CompareResult",
    "TokcensusError",
    "__version__",
    "check",
    "compare",
    "open",
]


def open(store: str | os.PathLike[str] = "data", snapshot: str | None = None) -> "Census":
    """Open one crawl of a store: the latest, unless `snapshot` names another.

    `store` may also be an export, on disk or as `hf://datasets/OWNER/NAME`.
    """
    from tokcensus.query.census import Census

    return Census(store, snapshot)
