"""Writes a folder's lock, or checks the folder against it."""

import asyncio
import tempfile
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from tokcensus.builds.current import current_build
from tokcensus.builds.environments import Build, prepare
from tokcensus.builds.specs import LATEST
from tokcensus.builds.workers import Limits, Worker
from tokcensus.comparison.contents import Contents, NotWorkingError, read_contents
from tokcensus.comparison.loaded import CutOffError
from tokcensus.comparison.texts import USER_TEXTS
from tokcensus.errors import TokcensusError
from tokcensus.lock.checking import changes_since
from tokcensus.lock.format import FILE_NAME, Lock, encoded, read_lock
from tokcensus.lock.recording import record
from tokcensus.lock.result import LockResult
from tokcensus.sources.cache_layout import is_in_cache
from tokcensus.sources.target import OneTokenizer, read_one_tokenizer
from tokcensus.store.parts import write_atomically

_MOST_TEXTS = 10_000
_Outcome = TypeVar("_Outcome")


class _ChosenBuild(NamedTuple):
    build: Build
    source: str


def write_lock(
    folder: str, spec: str | None, packages: Sequence[str], texts: Sequence[str] | None
) -> LockResult:
    """With no `texts`, those of the user that an earlier lock has are kept."""
    if len(texts or ()) > _MOST_TEXTS:
        raise TokcensusError(
            f"a lock holds up to {_MOST_TEXTS:,} of your texts, not {len(texts or ()):,}; "
            "`tokcensus compare` and `verify` take more"
        )
    tokenizer, path = _locate(folder)
    if is_in_cache(path.parent):
        raise TokcensusError(f"{folder} lies in a Hugging Face cache; lock a copy of it")
    earlier = read_lock(path) if path.exists() else None
    chosen = _choose(spec, packages, earlier)

    async def recorded(contents: Contents) -> Lock:
        if contents.chat_problem and not contents.loaded.about.renders_chat:
            raise TokcensusError(f"cannot lock {folder}: {contents.chat_problem}")
        return await record(contents)

    lock = _with_loaded(tokenizer, chosen.build, _user_texts(earlier) if texts is None else texts, recorded)
    write_atomically(path, encoded(lock))
    return _result("written", path, lock, chosen)


def check_lock(
    folder: str, spec: str | None, packages: Sequence[str], texts: Sequence[str] | None
) -> LockResult:
    """The lock has its own texts. Any `texts` must be among them."""
    tokenizer, path = _locate(folder)
    lock = read_lock(path)
    if unlocked := set(texts or ()).difference(entry.text for entry in lock.texts):
        raise TokcensusError(
            f"{path} lacks {len(unlocked):,} of your texts, so they cannot be checked; lock them first"
        )
    chosen = _choose(spec, packages, lock)
    try:
        changes = _with_loaded(tokenizer, chosen.build, (), lambda contents: changes_since(lock, contents))
    except NotWorkingError as error:
        changes = {"error": str(error)}
    differs = any(found for name, found in changes.items() if name != "ties")
    return _result("differs" if differs else "same", path, lock, chosen, **changes)


def _locate(folder: str) -> tuple[OneTokenizer, Path]:
    if not Path(folder).is_dir():
        raise TokcensusError(f"{folder} is not a folder; `lock` keeps its file beside a tokenizer on disk")
    tokenizer = read_one_tokenizer(folder, "lock")
    return tokenizer, Path(tokenizer.where.typed, FILE_NAME)


def _choose(spec: str | None, packages: Sequence[str], lock: Lock | None) -> _ChosenBuild:
    if spec:
        return _ChosenBuild(prepare(spec, packages), "as named")
    if build := current_build(packages):
        return _ChosenBuild(build, f"as installed for {build.python}")
    which = "the lock's own release" if lock else "the latest release"
    build = prepare(lock.transformers if lock else LATEST, packages, may_be_offline=True)
    return _ChosenBuild(build, f"{which}, since the current environment has none")


def _with_loaded(
    tokenizer: OneTokenizer,
    build: Build,
    texts: Sequence[str],
    use: Callable[[Contents], Awaitable[_Outcome]],
) -> _Outcome:
    async def run(scratch: Path) -> _Outcome:
        worker = Worker(build, scratch, Limits())
        try:
            return await use(await read_contents(tokenizer, worker, scratch, texts))
        except CutOffError as error:
            raise TokcensusError(f"cannot try {tokenizer.name} under {build.label}: {error}") from None
        finally:
            await worker.stop()

    with tempfile.TemporaryDirectory(prefix="tokcensus-") as scratch:
        return asyncio.run(run(Path(scratch)))


def _user_texts(lock: Lock | None) -> list[str]:
    return [entry.text for entry in lock.texts if entry.kind == USER_TEXTS] if lock else []


def _result(verdict: Any, path: Path, lock: Lock, chosen: _ChosenBuild, **changes: Any) -> LockResult:
    return LockResult(
        verdict=verdict,
        path=str(path),
        transformers=chosen.build.label,
        build_source=chosen.source,
        locked_under=lock.transformers,
        tokens=lock.vocabulary_size,
        texts=lock.entry_count,
        your_texts=len(_user_texts(lock)),
        **changes,
    )
