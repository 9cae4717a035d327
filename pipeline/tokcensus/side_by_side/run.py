"""Loads two tokenizers, and says whether the second is the first, the first with more tokens, or another."""

import asyncio
import tempfile
from collections.abc import AsyncIterator, Container, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from msgspec.structs import asdict

from tokcensus.builds.current import current_build
from tokcensus.builds.environments import Build, prepare
from tokcensus.builds.specs import LATEST
from tokcensus.builds.workers import Limits, Worker
from tokcensus.comparison.causes import Mismatch
from tokcensus.comparison.changes import token_changes, value_changes
from tokcensus.comparison.contents import MODEL, Contents, read_contents
from tokcensus.comparison.differences import by_cause, explained, find_mismatches
from tokcensus.comparison.loaded import CutOffError, encoding
from tokcensus.comparison.results import TIE
from tokcensus.comparison.texts import Text, TextSet
from tokcensus.errors import TokcensusError
from tokcensus.files.names import TOKENIZER_JSON
from tokcensus.side_by_side.result import CompareResult, Side
from tokcensus.side_by_side.steps import step_changes, telling_texts
from tokcensus.side_by_side.unseen import other_changes
from tokcensus.sources.target import OneTokenizer, read_one_tokenizer
from tokcensus.tasks import all_of


def compare_targets(
    a: str, b: str, specs: Sequence[str], packages: Sequence[str], user_texts: Sequence[str]
) -> CompareResult:
    """`specs` names one build for both sides, one for each, or none for the current environment's."""
    if len(specs) > 2:
        raise TokcensusError(f"compare takes one build, or one for each side, not {len(specs)}")
    sides = read_one_tokenizer(a, "compare"), read_one_tokenizer(b, "compare")
    builds = [prepare(spec, packages, may_be_offline=True) for spec in dict.fromkeys(specs)] or [
        current_build(packages) or prepare(LATEST, packages, may_be_offline=True)
    ]

    async def run() -> CompareResult:
        async with comparer(builds[0], builds[-1]) as ready:
            return await ready.compare(*sides, user_texts)

    return asyncio.run(run())


class Comparer:
    """Has a worker for each side, so that the two load at once."""

    def __init__(self, scratch: Path, builds: Sequence[Build]) -> None:
        self._scratch, self.workers = scratch, [Worker(build, scratch, Limits()) for build in builds]

    async def compare(
        self, a: OneTokenizer, b: OneTokenizer, user_texts: Sequence[str] = ()
    ) -> CompareResult:
        async def read(side: OneTokenizer, worker: Worker) -> Contents | TokcensusError:
            try:
                return await read_contents(side, worker, self._scratch, user_texts)
            except TokcensusError as error:  # raised below, since a cancelled worker would owe a reply
                return error

        try:
            old, new = await all_of(map(read, (a, b), self.workers))
            if isinstance(old, TokcensusError):
                raise old
            if isinstance(new, TokcensusError):
                raise new
            return await _compared(old, new, _side(a, old), _side(b, new))
        except CutOffError as error:
            raise TokcensusError(f"cannot compare {a.name} and {b.name}: {error}") from None


@asynccontextmanager
async def comparer(first: Build, second: Build) -> AsyncIterator[Comparer]:
    with tempfile.TemporaryDirectory(prefix="tokcensus-") as scratch:
        ready = Comparer(Path(scratch), (first, second))
        try:
            yield ready
        finally:
            for worker in ready.workers:
                await worker.stop()


async def _compared(a: Contents, b: Contents, first: Side, second: Side) -> CompareResult:
    built_in = dict.fromkeys([*a.texts.built_in, *b.texts.built_in, *await telling_texts(a, b)])
    texts, sides, folder = TextSet(list(built_in), a.texts.user), (a.loaded, b.loaded), b.place.folder
    mismatches, moved = await find_mismatches(*sides, texts)
    added = {token: ids for token, ids in moved.items() if ids[0] is None}
    (empty,) = await b.loaded.run([encoding(Text("empty", ""))])
    in_texts_only = added.keys() - set(empty.tokens or ())
    intended = [found for found in mismatches if _comes_with(in_texts_only, found)]
    others = [found for found in mismatches if not _comes_with(in_texts_only, found)]
    differences = await explained(*sides, others, {t: moved[t] for t in moved if t not in added}, folder)
    effects = await by_cause(
        *sides, [found for found in intended if found.trial.aspect == "ids"], added, folder
    )

    steps, templates = step_changes(a, b), value_changes(a.template_hashes, b.template_hashes)
    is_one_build = first.transformers == second.transformers
    unseen = list(other_changes(a, b, moved, is_one_build=is_one_build))
    # Two releases write one behaviour in other steps, as do tokenizer.json and the conversion of a slow
    # tokenizer's files. The texts then decide.
    is_converted = (TOKENIZER_JSON in a.files) != (TOKENIZER_JSON in b.files)
    decisive = [MODEL] if is_converted else [MODEL, "normalizer", "pre_tokenizer", "decoder"]
    has_other_steps = is_one_build and any(step.part in decisive for step in steps)
    differs = has_other_steps or templates or unseen or any(found.parts != [TIE] for found in differences)
    if not (differs or is_one_build) and (problem := a.chat_problem or b.chat_problem):
        raise TokcensusError(f"cannot compare {first.name} and {second.name} fully: {problem}")
    return CompareResult(
        verdict="differs" if differs else "extends" if added or intended else "same",
        a=first,
        b=second,
        **asdict(token_changes(moved)),
        steps=steps if differs else [],
        special_tokens=value_changes(a.special_tokens, b.special_tokens),
        chat_templates=templates,
        settings=value_changes(a.traits.settings, b.traits.settings),
        other_changes=unseen,
        differences=differences,
        effects_of_added=[found for found in effects if found.extent == "ordinary text"],
        texts=texts.size,
    )


def _comes_with(added: Container[str], mismatch: Mismatch) -> bool:
    """Whether a text has one of those tokens, or B only fills a role that A left empty."""
    trial, before, after = mismatch
    if trial.aspect == "special tokens":
        return not before.ids
    return before.text == after.text and any(token in added for token in after.tokens or ())


def _side(tokenizer: OneTokenizer, contents: Contents) -> Side:
    loaded, revision = contents.loaded, tokenizer.where.repo.revision
    label, class_name = loaded.worker.build.label, loaded.about.loaded_class
    return Side(tokenizer.name, revision, label, class_name, len(contents.vocabulary))
