"""Reads the names that a user gives to builds of transformers, and to ranges of releases."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from tokcensus.errors import TokcensusError

LATEST = "latest"
DEFAULT_BUILDS = ("4.57", LATEST)
_RELEASE = re.compile(r"\d+(\.\d+){0,2}((a|b|rc|\.dev|\.post)\d+)?")
_END = rf"\d+(?:\.\d+){{0,2}}|{LATEST}"
_RANGE = re.compile(rf"v?({_END})?\.\.v?({_END})?")
# Earlier releases keep no flags of added tokens, and have no chat templates.
_OLDEST_IN_A_RANGE = (4, 34)
_GIT_URL = re.compile(r"(git\+)?(https?|ssh|file|git)://")
# Where a venv or a conda environment keeps its Python.
_PYTHON_PLACES = ("bin/python", "bin/python3", "Scripts/python.exe", "python.exe")


class Range(NamedTuple):
    first: str
    last: str

    def __str__(self) -> str:
        return f"{self.first}..{self.last}"

    @property
    def backwards_error(self) -> TokcensusError:
        return TokcensusError(f"the range {self} runs backwards; name the older release first")


def range_of(spec: str) -> Range | None:
    """None if the spec names a single build. It raises for a range that is wrong on its face."""
    if spec == ".." or not (ends := _RANGE.fullmatch(spec)):
        return None
    if not (ends[1] and ends[2]):
        raise TokcensusError(f"the range {spec} needs both ends, as in 4.46..latest")
    named = Range(ends[1], ends[2])
    first, last = (() if end == LATEST else tuple(map(int, end.split("."))) for end in named)
    if last and first[: len(last)] > last:
        raise named.backwards_error
    if first and first < _OLDEST_IN_A_RANGE:
        raise TokcensusError(f"a range starts at 4.34 or later, and {spec} does not")
    return named


def requirement(spec: str) -> str | Path:
    """What to install, or the Python of an environment that exists. It raises for an unknown build."""
    if spec == LATEST:
        return "transformers"
    if _RELEASE.fullmatch(version := spec.removeprefix("transformers").removeprefix("==").removeprefix("v")):
        return f"transformers=={version}" + (".*" if re.fullmatch(r"\d+(\.\d+)?", version) else "")
    if _GIT_URL.match(spec):
        return f"transformers @ git+{spec.removeprefix('git+')}"
    if range_of(spec):
        raise TokcensusError(f"name one build here, not the range {spec}; `tokcensus verify` takes a range")
    path = os.path.expanduser(spec)  # noqa: PTH111 (pathlib raises for an unknown ~user)
    if spec and (python := _existing_python(path)):
        return python
    checkout = Path(path)
    if spec and ((checkout / "pyproject.toml").is_file() or (checkout / "setup.py").is_file()):
        return f"transformers @ {checkout.resolve().as_uri()}"
    raise TokcensusError(
        f"{spec!r} is not a version of transformers, `latest`, a range such as 4.46..latest, a checkout, "
        "a git URL or a Python environment"
    )


def check_specs(
    specs: Sequence[str] | None,
    packages: Sequence[str] | None,
    no_verify: bool = False,
    *,
    takes_ranges: bool = True,
) -> None:
    """Refuses a mistyped build or package at once, before a crawl or an install."""
    if no_verify and (specs or packages):
        raise TokcensusError("--no-verify makes no loads, so it takes no builds and no --with")
    for spec in specs or ():
        if not (takes_ranges and range_of(spec)):
            requirement(spec)
    for package in packages or ():
        _check_package(package)


def _check_package(package: str) -> None:
    try:
        name = canonicalize_name(Requirement(package).name)
    except InvalidRequirement:
        raise TokcensusError(
            f"--with takes a package, such as fugashi or ftfy==6.3, not {package!r}"
        ) from None
    if name == "transformers":
        raise TokcensusError("--with cannot name transformers itself")


def _existing_python(path: str) -> Path | None:
    """Finds an environment's Python.

    Links are not followed: a venv's Python is a link to one that lacks the venv's packages.
    """
    candidates = [str(Path(path).absolute() / place) for place in _PYTHON_PLACES]
    if Path(path).name.lower().startswith("python"):
        candidates.append(path)
    return next((Path(found).absolute() for found in map(shutil.which, candidates) if found), None)
