"""Asks the package index which releases of transformers there are."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

from packaging.version import Version

from tokcensus.builds.installer import NoSolutionError, run_uv
from tokcensus.builds.specs import Range, requirement
from tokcensus.errors import TokcensusError

# With this, the index also shows the releases that need a newer Python than ours.
_ANY_PYTHON = ("--python-version", "3.99")
_LOOKUPS_AT_ONCE = 8


def newest_release(spec: str, wanted: str, *options: str, is_refreshed: bool = True) -> str:
    """The version of the newest release that meets the requirement `wanted`."""
    options += ("--no-deps", "--no-header", "--no-annotate", "--python", sys.executable)
    options += ("--index-strategy", "unsafe-best-match")  # or an old copy in an extra index is the newest
    options += ("--refresh",) if is_refreshed and not os.environ.get("UV_OFFLINE") else ()
    pinned = run_uv(f"find transformers {spec}", "pip", "compile", "-", *options, given=wanted)
    return pinned.strip().removeprefix("transformers==")


def releases_in(named: Range) -> list[str]:
    """The newest patch of each minor release, the oldest first. An end that names a patch is that patch."""

    def newest(constraint: str) -> Version | None:
        try:
            found = newest_release(str(named), f"transformers{constraint}", *_ANY_PYTHON, is_refreshed=False)
        except NoSolutionError:
            return None
        return None if Version(found).is_prerelease else Version(found)

    last = _end(named, named.last)
    first = _end(named, f"{named.first}.0" if named.first.isdecimal() else named.first)
    if first.release[:2] == last.release[:2] and named.first.count(".") < 2:
        first = min(first, last)
    if first > last:
        raise named.backwards_error
    # uv lists no versions, so it is asked for each minor release that there could be.
    ends = [*(newest(f"=={major}.*") for major in range(first.major, last.major)), last]
    minors = [(end.major, minor) for end in ends if end for minor in range(end.minor + 1)]
    between = [f"=={a}.{b}.*" for a, b in minors if first.release[:2] < (a, b) < last.release[:2]]
    with ThreadPoolExecutor(_LOOKUPS_AT_ONCE) as pool:
        return [str(found) for found in sorted({first, *filter(None, pool.map(newest, between)), last})]


def _end(named: Range, end: str) -> Version:
    try:
        return Version(newest_release(end, str(requirement(end)), *_ANY_PYTHON))
    except NoSolutionError:
        raise TokcensusError(f"the range {named} names {end}, and transformers has no such release") from None
