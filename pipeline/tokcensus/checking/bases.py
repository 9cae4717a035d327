"""Finds the base of each checked folder, and holds the folder against it."""

import asyncio
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from tokcensus.builds.environments import Build
from tokcensus.checking.result import BaseComparison
from tokcensus.comparison.changes import listed
from tokcensus.comparison.contents import NotWorkingError
from tokcensus.comparison.files import read_settings
from tokcensus.derive.judge import BaseRow
from tokcensus.errors import TokcensusError
from tokcensus.facts.declared_bases import DeclaredBase, declared_bases
from tokcensus.facts.settings import save_era
from tokcensus.parse.reader import FolderReader
from tokcensus.side_by_side.result import CompareResult
from tokcensus.side_by_side.run import Comparer, comparer
from tokcensus.side_by_side.wording import what_differs
from tokcensus.sources.cache_layout import cached_model_folder
from tokcensus.sources.target import Location, OneTokenizer, Target, has_own_files, read_one_tokenizer

_NAMED = "you named"
_NOT_AT_HAND = "it is neither on disk nor in the Hub cache. Name it with --base"


class _Pair(NamedTuple):
    base: OneTokenizer
    basis: str
    own: OneTokenizer


def compare_with_bases(
    target: Target, named: OneTokenizer | None, prepare_builds: Callable[[], Sequence[Build]]
) -> dict[int, BaseComparison]:
    """By the folder's place in the target. A base that the folder declares is never downloaded."""
    pairs, results = {}, {}
    for key, (where, folder) in enumerate(target.folders):
        own = OneTokenizer(where.typed, where, folder, target.blobs)
        if named:
            pairs[key] = _Pair(named, _NAMED, own)
        elif folder.has_tokenizer and folder.reading != "single":
            for declared in declared_bases(where.repo, target.files(folder)):
                if base := _at_hand(declared, where):
                    pairs[key] = _Pair(base, declared.basis, own)
                    break
                if declared.is_of_adapter:  # which is of no use without it
                    name = declared.repo_id or PureWindowsPath(declared.value).name
                    results[key] = BaseComparison(name, declared.basis, None, reason=_NOT_AT_HAND)
    results |= {
        key: BaseComparison(base.name, basis, _embedding_rows(base), reason="nothing was loaded")
        for key, (base, basis, _) in pairs.items()
    }
    builds = prepare_builds() if pairs else ()
    # A save writes down the steps that its own version builds, so that version shows what training changed.
    by_5 = {key: pair for key, pair in pairs.items() if _is_saved_by_5(target.files(pair.own.folder))}
    others = {key: pair for key, pair in pairs.items() if key not in by_5}
    for left, in_order in ((others, builds), (by_5, builds[::-1])):
        for build in in_order:
            left = asyncio.run(_compare_under(build, left, results)) if left else {}
    return results


def base_row(key: int, found: BaseComparison) -> BaseRow:
    compared, summary = found.comparison, None
    if compared is not None and compared.verdict == "differs":
        examples = compared.moved or compared.removed
        summary = what_differs(compared) + f" ({listed(examples, 4)})" * bool(examples)
    return BaseRow(
        input_key=key,
        base=found.name,
        is_named=found.basis == _NAMED,
        base_rows=found.embedding_rows,
        verdict=None if compared is None else compared.verdict,
        has_moved_ids=compared is not None and bool(compared.moved or compared.removed),
        summary=summary,
    )


async def _compare_under(
    build: Build, pairs: dict[int, _Pair], results: dict[int, BaseComparison]
) -> dict[int, _Pair]:
    """Fills in the results, and gives the pairs of which a side does not work under this build."""
    left: dict[int, _Pair] = {}
    known: dict[object, CompareResult | TokcensusError] = {}
    async with comparer(build, build) as ready:
        for key, pair in pairs.items():
            # The checkpoints of one run mostly have the same files.
            if (same := (pair.base.name, pair.own.folder.fileset_id, pair.own.where.hub_name)) not in known:
                known[same] = await _tried(ready, pair)
            if isinstance(found := known[same], CompareResult):
                results[key].comparison, results[key].reason = found, None
            else:
                results[key].reason = str(found)
                left |= {key: pair} if isinstance(found, NotWorkingError) else {}
    return left


async def _tried(ready: Comparer, pair: _Pair) -> CompareResult | TokcensusError:
    if not pair.base.folder.has_tokenizer:
        return TokcensusError(f"{pair.base.name} has no tokenizer")
    try:
        return await ready.compare(pair.base, pair.own)
    except TokcensusError as error:
        return error


def _at_hand(declared: DeclaredBase, where: Location) -> OneTokenizer | None:
    for name, path in _places(declared, where):
        with suppress(TokcensusError, OSError):
            if not (where.on_disk and path.samefile(where.on_disk)):
                return read_one_tokenizer(str(path), "read", may_lack_tokenizer=True)._replace(name=name)
    return None


def _places(declared: DeclaredBase, where: Location) -> Iterator[tuple[str, Path]]:
    # A path in a repo from the Hub is one of its author's machine.
    if where.on_disk and not where.hub_name:
        for start in (where.typed, os.curdir):
            if has_own_files(path := Path(start, declared.value)):
                yield os.path.normpath(path), path.absolute()
    if (
        (repo_id := declared.repo_id)
        and repo_id != where.hub_name
        and (cached := cached_model_folder(repo_id))
    ):
        yield repo_id, cached


def _is_saved_by_5(files: dict[str, bytes]) -> bool:
    return save_era(read_settings(files)) == "5"


def _embedding_rows(base: OneTokenizer) -> int | None:
    return FolderReader(base.blobs.get).input(base.folder).model.vocab_size
