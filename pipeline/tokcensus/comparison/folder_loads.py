"""Observes one folder under builds of a plan, and compares the first build's observation with another."""

import json
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import Any, NamedTuple

from tokcensus.builds.environments import Build
from tokcensus.builds.load_folder import LoadFolder
from tokcensus.builds.workers import Worker
from tokcensus.comparison.changed_texts import changed_ids
from tokcensus.comparison.differences import ASPECTS, compare, compare_slow, shared_aspects
from tokcensus.comparison.doubts import REMOTE_CODE, Doubts, find_doubts
from tokcensus.comparison.files import NotFetchedError, holds_own_vocabulary, read_settings
from tokcensus.comparison.loaded import CutOffError, Description, LoadedTokenizer, decoding, encoding
from tokcensus.comparison.plan import LoadPlan
from tokcensus.comparison.results import (
    Comparison,
    Difference,
    Observation,
    Verdict,
    gravity,
    why_not_working,
)
from tokcensus.comparison.texts import BUILT_IN_TEXTS, TextSet, texts_for
from tokcensus.files.names import TOKENIZER_JSON
from tokcensus.files.records import digest
from tokcensus.tasks import all_of

CHAT_NOT_COMPARED = "the chat was not compared"
# Writes the files to the load's folder. Gives them, and the keys whose paths were withheld.
LayOut = Callable[[], Awaitable[tuple[dict[str, bytes], list[str]]]]


class _Found(NamedTuple):
    differences: list[Difference]
    changed_texts: str


class FolderLoads:
    """The loads of one folder. Its files are written, and loaded, only once they are needed."""

    def __init__(
        self,
        plan: LoadPlan,
        place: LoadFolder,
        worker: Callable[[Build], Worker],
        lay_out: LayOut,
        loaded: dict[str, LoadedTokenizer] | None = None,
    ) -> None:
        """`loaded` has the loads that the caller has made already, by the id of their build."""
        self._plan, self._place, self._worker, self._lay_out = plan, place, worker, lay_out
        self._files: dict[str, bytes] | None = None
        self._has_remote_code = False
        self._doubts = Doubts(None, None)
        self.texts = TextSet(())
        self._loaded = dict(loaded or {})
        self._slow: dict[str, LoadedTokenizer] = {}

    @property
    def load_count(self) -> int:
        return len(self._loaded)

    async def observe(self, wanted: dict[str, Build]) -> list[Observation]:
        """One observation for each of these ids, under its build."""

        async def observe_under(observation_id: str, build: Build) -> Observation:
            try:
                found = unfetched or await self._observe(build)
            except CutOffError as error:
                found = {"outcome": error.outcome, "error": str(error)}
            if found.get("error") and "/" in self._place.name:  # other repos share this observation
                found["error"] = found["error"].replace(self._place.name, "REPO")
            return Observation(
                observation_id=observation_id, transformers=build.label, observed_at=_now(), **found
            )

        unfetched: dict[str, Any] = {}
        try:
            if wanted:
                await self._prepare()
        except NotFetchedError as error:
            unfetched = {"outcome": "not_fetched", "error": str(error)}
        return await all_of(observe_under(*item) for item in wanted.items())

    async def compare(self, first: Observation, last: Observation, build: Build) -> Comparison:
        """`first` is of the plan's first build, and `last` is of `build`. They may be the same one."""
        before_id, before = (first.observation_id, first.transformers)
        comparison = Comparison(
            before_id=TOKENIZER_JSON if self._plan.is_against_file else before_id,
            before=TOKENIZER_JSON if self._plan.is_against_file else before,
            after_id=last.observation_id,
            after=last.transformers,
            compared_at=_now(),
            has_user_texts=bool(self._plan.user_texts),
            verdict="unknown",
            is_settled=first.is_settled and last.is_settled,
        )
        try:
            if judged := _by_outcome(first, last):
                comparison.verdict, comparison.cause = judged
                if comparison.verdict == "fixed":
                    found, _ = await self._against_file(build)
                    comparison.differences_from_file = found and found.differences
            elif self._plan.is_against_file:
                found, comparison.cause = await self._against_file(build)
                if found is not None:
                    _judge(comparison, found, ["ids", "decoding", "pair"])
            else:
                _judge(comparison, *await self._across(first, last, build))
        except (CutOffError, NotFetchedError) as error:
            comparison.verdict, comparison.cause, comparison.is_settled = "unknown", str(error), False
        _doubt_a_pass(comparison, first, last)
        if comparison.is_settled and last.fingerprint:
            shown = comparison.differences + (comparison.differences_from_file or [])
            blames_library = any("library" in found.parts for found in shown)
            comparison.reuse_key = last.reuse_keys(build.tokenizers)[blames_library]
        return comparison

    async def _across(self, first: Observation, last: Observation, build: Build) -> tuple[_Found, list[str]]:
        """The differences between the two builds, and the aspects that were compared."""
        slow_ids = {first.slow_behaviour_id, last.slow_behaviour_id}
        slow = ["slow class"] if any(slow_ids) else []
        if first.behaviour_id == last.behaviour_id and len(slow_ids) == 1:
            return _Found([], ""), [*first.aspects, *slow]
        # Finding a cause takes experiments on the tokenizers themselves.
        ends = self._plan.builds[0], build
        await self._prepare()
        before, after = await all_of(map(self.working, ends))
        found = await self._differences(before, after)
        if len(slow_ids) > 1:
            old, new = (self._slow[end.id] for end in ends)
            found.differences.extend(await compare_slow(old, new, self.texts, self._place.folder))
        has_chat = "chat" in first.aspects + last.aspects
        return found, [*(a for a in shared_aspects(before, after) if a != "chat" or has_chat), *slow]

    async def _against_file(self, build: Build) -> tuple[_Found | None, str | None]:
        """How this build differs from tokenizer.json, or else why that cannot be compared."""
        if TOKENIZER_JSON not in await self._prepare():
            return None, "it works, and has no tokenizer.json to compare with"
        loaded = await self.working(build)
        file = await LoadedTokenizer.load(loaded.worker, self._place, "file")
        if not file.loads:
            return None, f"it works, but `tokenizers` cannot read its tokenizer.json: {file.about.error}"
        return await self._differences(file, loaded), None

    async def _differences(self, before: LoadedTokenizer, after: LoadedTokenizer) -> _Found:
        differences = await compare(before, after, self.texts, self._place.folder)
        return _Found(differences, await changed_ids(before, after, self.texts.user))

    async def _prepare(self) -> dict[str, bytes]:
        if self._files is None:
            self._files, withheld = await self._lay_out()
            parsed = read_settings(self._files)
            self._has_remote_code = parsed.config.has_remote_code
            self._doubts = find_doubts(self._files, self._place.class_name, self._has_remote_code, withheld)
            self.texts = texts_for(parsed, self._plan.user_texts)
        return self._files

    async def _load(self, build: Build) -> LoadedTokenizer:
        if build.id not in self._loaded:
            if self._plan.tries_slow:  # first, since a crash takes all that the worker holds
                self._slow[build.id] = await self._load_slow(build)
            self._loaded[build.id] = await LoadedTokenizer.load(self._worker(build), self._place, "default")
        return self._loaded[build.id]

    async def _load_slow(self, build: Build) -> LoadedTokenizer:
        try:
            return await LoadedTokenizer.load(self._worker(build), self._place, "slow")
        except CutOffError as error:
            if error.outcome != "crash":
                raise
            return LoadedTokenizer(self._worker(build), "slow", Description("fails", str(error)))

    async def working(self, build: Build) -> LoadedTokenizer:
        loaded = await self._load(build)
        if not loaded.loads:
            raise CutOffError("fails", f"it loaded under {build.label} before, and now: {loaded.about.error}")
        return loaded

    async def _observe(self, build: Build) -> dict[str, Any]:
        if doubt := self._doubts.always:
            return {"outcome": "unknown", "error": doubt}
        loaded = await self._load(build)
        about = loaded.about
        if about.why_not_working and (doubt := self._doubts.if_it_fails):
            return {"outcome": "unknown", "error": doubt}
        shown = (
            "outcome",
            "error",
            "refused_values",
            "loaded_class",
            "ordinary_tokens",
            "sentinel_ids",
            "tag_ids",
        )
        found = {name: getattr(about, name) for name in shown}
        if not loaded.loads:
            return found

        found["pipeline"] = about.pipeline and json.dumps(about.pipeline)
        found["is_tiny"] = bool(about.why_not_working) and holds_own_vocabulary(
            await self._prepare(), await loaded.vocabulary()
        )
        found["behaviour_id"] = await loaded.behaviour_id(self.texts)
        found |= await _texts_as_json(loaded)
        found["text_with_false_eos"] = await loaded.text_with_false_eos()
        chat_errors = await loaded.chat_errors()
        has_chat = len(chat_errors) < len(about.chat_templates)
        found["aspects"] = [aspect for aspect in loaded.aspects if aspect != "chat" or has_chat]
        found["error"] = await self._what_cannot_be_compared(loaded, chat_errors)
        slow = self._slow.get(build.id)
        if slow and slow.loads and not (slow.about.loaded_class or "").endswith("Fast"):
            found["slow_behaviour_id"] = await slow.behaviour_id(self.texts)
        alike = [found.get(key) for key in ("behaviour_id", "slow_behaviour_id", "loaded_class", "error")]
        return found | {"fingerprint": digest([*alike, about.steps_id])}

    async def _what_cannot_be_compared(
        self, loaded: LoadedTokenizer, chat_errors: dict[str, str]
    ) -> str | None:
        if error := await loaded.why_no_text_encodes():
            return error
        if self._has_remote_code:
            return f"{REMOTE_CODE}; {loaded.about.loaded_class} was loaded in its place"
        for template, error in chat_errors.items():
            return f"{CHAT_NOT_COMPARED}, since the {template} template renders none: {error}"
        return None


async def _texts_as_json(loaded: LoadedTokenizer) -> dict[str, str]:
    """The ids of each built-in text, or the type of its error; and what those ids decode to."""
    trials = list(map(encoding, BUILT_IN_TEXTS))
    encoded = dict(zip(trials, await loaded.run(trials), strict=True))
    decodings = [decoding(trial, result.ids, False) for trial, result in encoded.items() if result.ids]
    ids = {t.text: (r.error or "").partition(":")[0] if r.ids is None else r.ids for t, r in encoded.items()}
    texts = {
        trial.text: result.text for trial, result in zip(decodings, await loaded.run(decodings), strict=True)
    }
    return {"encodings": json.dumps(ids), "decodings": json.dumps(texts)}


def _by_outcome(first: Observation, last: Observation) -> tuple[Verdict, str | None] | None:
    """The verdict and its cause, unless it works under both."""
    for result in (first, last):
        if result.outcome == "unknown":
            return "unknown", result.error
        if result.outcome in ("timeout", "memory", "not_fetched"):
            return "unknown", f"{result.outcome.replace('_', ' ')}: {result.error}"
    old, new = (
        None if side.is_tiny else why_not_working(side.outcome, side.error, side.ordinary_tokens)
        for side in (first, last)
    )
    if new:
        return "fails" if old else "broken", new
    return ("fixed", old) if old else None


def _judge(comparison: Comparison, found: _Found, aspects: list[str]) -> None:
    differences, comparison.changed_texts = found
    comparison.verdict = "changed" if differences else "same"
    comparison.cause = differences[0].cause if differences else None
    comparison.ids_change = max((one.extent for one in differences), key=gravity, default="none")
    comparison.aspects, comparison.differences = sorted(aspects, key=ASPECTS.index), differences


def _doubt_a_pass(comparison: Comparison, first: Observation, last: Observation) -> None:
    """Turns a pass into `unknown` where a part could not be compared."""
    gap = next((side.error for side in (last, first) if side.outcome == "loads" and side.error), None)
    if gap and comparison.ids_change in ("none", "ties"):
        comparison.ids_change, comparison.ids_change_reason = None, gap
    if (gap and comparison.verdict == "same") or (last.error and comparison.verdict == "fixed"):
        comparison.verdict, comparison.cause = "unknown", gap


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")
