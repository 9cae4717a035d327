"""`tokcensus.check` and `tokcensus.compare`. The package imports this module when one is first used."""

import asyncio
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from tokcensus.builds.specs import check_specs
from tokcensus.checking.result import CheckResult
from tokcensus.checking.run import CheckOptions, check_target
from tokcensus.errors import TokcensusError
from tokcensus.escaping import storable
from tokcensus.side_by_side.result import CompareResult
from tokcensus.side_by_side.run import compare_targets

PathOrRepo = str | os.PathLike[str]
_Result = TypeVar("_Result")


def check(
    path: PathOrRepo,
    *,
    base: PathOrRepo | None = None,
    transformers: str | Iterable[str] = (),
    packages: str | Iterable[str] = (),
    ignore: str | Iterable[str] = (),
    like: PathOrRepo | None = None,
    strict: bool = False,
    verify: bool = True,
) -> CheckResult:
    """Checks the tokenizer of a folder or a repo, as `tokcensus check` does. The result is true if it passes.

    It is loaded under transformers 4.57 and the latest, unless `transformers` names one or two other builds.
    A folder that could not be loaded does not pass, unless `verify` is False and only its files are checked.
    """
    specs, extras = _listed(transformers), _listed(packages)
    check_specs(specs, extras, not verify, takes_ranges=False)
    options = CheckOptions(
        specs=(specs or None) if verify else [],
        packages=extras,
        base=None if base is None else _typed(base),
        ignored=_listed(ignore),
        like=None if like is None else Path(like),
        is_strict=strict,
        requires_loads=True,
    )
    return _outside_event_loop(lambda: check_target(_typed(path), options))


def compare(
    a: PathOrRepo,
    b: PathOrRepo,
    *,
    transformers: str | Iterable[str] = (),
    packages: str | Iterable[str] = (),
    texts: str | Iterable[str] = (),
) -> CompareResult:
    """Says whether tokenizer `b` is the same as `a`, `a` plus some tokens, or different.

    Each is a folder, a repo id or `repo@revision`. Both are loaded under this environment's transformers,
    unless `transformers` names one build for both or one for each. The result is true unless they differ.
    """
    specs, extras = _listed(transformers), _listed(packages)
    check_specs(specs, extras, takes_ranges=False)
    own_texts = list(dict.fromkeys(map(storable, _listed(texts))))
    return _outside_event_loop(lambda: compare_targets(_typed(a), _typed(b), specs, extras, own_texts))


def _typed(target: PathOrRepo) -> str:
    """A path object never stands for a repo on the Hub."""
    if isinstance(target, str):
        return target
    if not isinstance(target, os.PathLike):
        raise TokcensusError(
            f"give a folder or a repo id, not a {type(target).__name__}; save_pretrained writes a folder"
        )
    if not Path(target).exists():
        raise TokcensusError(f"{os.fspath(target)}: no such file or folder")
    return os.fspath(target)


def _listed(values: str | Iterable[str]) -> list[str]:
    if not isinstance(values, Iterable):  # such as the number 4.50, which is no version
        raise TokcensusError(f"give a string or a list of strings, not {values!r}")
    return [values] if isinstance(values, str) else list(map(str, values))


def _outside_event_loop(work: Callable[[], _Result]) -> _Result:
    """The work runs an event loop, and a thread that has one already, as in a notebook, can run no second."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        has_loop = False
    else:
        has_loop = True
    if not has_loop:
        return work()
    thread = ThreadPoolExecutor(1)
    try:
        return thread.submit(work).result()
    finally:
        thread.shutdown(wait=False)  # so that an interrupt need not wait for it
