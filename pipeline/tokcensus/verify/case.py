"""Verifies one case: loads it under each build that has no result for it, and compares the first and last."""

import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import msgspec

from tokcensus.builds.environments import Build
from tokcensus.builds.load_folder import LoadFolder
from tokcensus.builds.workers import Worker
from tokcensus.compare.differences import ASPECTS, Difference, compare, compare_slow, shared_aspects
from tokcensus.compare.doubts import REMOTE_CODE, Doubts, find_doubts
from tokcensus.compare.loaded import CutOffError, Description, LoadedTokenizer, Result, encoding
from tokcensus.compare.samples import BUILT_IN_TEXTS, method_id, own_tokens, texts_for
from tokcensus.compare.texts import Text
from tokcensus.files.names import TOKENIZER_JSON
from tokcensus.files.records import digest
from tokcensus.hub.client import OversizeError
from tokcensus.hub.errors import RefusedError, TransientError
from tokcensus.parse.folder import ParsedFolder
from tokcensus.profiles.profile import STUB_TOKENS
from tokcensus.query.sql import Row
from tokcensus.store.verifications import Comparison, Verdict, Verification
from tokcensus.tasks import all_of
from tokcensus.verify.files import holds_own_vocabulary, read_settings

_UNFETCHED = (RefusedError, TransientError, OversizeError)
# The slow_behaviour_id of a tokenizer that has no slow class that loads.
_NO_SLOW_CLASS = "none"


@dataclass(frozen=True)
class Plan:
    builds: Sequence[Build]
    user_texts: Sequence[str] = ()

    @property
    def distinct_builds(self) -> list[Build]:
        """Two copies of one build are compared like any two, but one load speaks for both."""
        return list({build.id: build for build in self.builds}.values())

    @property
    def is_against_file(self) -> bool:
        return len(self.builds) == 1

    @property
    def tries_slow(self) -> bool:
        """From version 5 on, AutoTokenizer has no slow classes to give."""
        ends = self.builds[0], self.builds[-1]
        return not self.is_against_file and all(build.label.startswith(("3.", "4.")) for build in ends)

    @property
    def keys(self) -> dict[str, Any]:
        return {"method_id": method_id(), "texts_id": digest(self.user_texts) if self.user_texts else None}

    @property
    def ends(self) -> dict[str, Any]:
        first, last = self.builds[0], self.builds[-1]
        before = (TOKENIZER_JSON,) * 2 if self.is_against_file else (first.label, first.id)
        return {"before": before[0], "before_id": before[1], "after": last.label, "after_id": last.id}


@dataclass
class Case:
    """`row` is one of `verify_inputs`, and `results` starts with those that are cached, by build id."""

    row: Row
    results: dict[str, Verification]
    plan: Plan
    place: LoadFolder
    worker: Callable[[Build], Worker]
    # Writes the files to `place`. Gives them, and the keys whose paths were withheld.
    lay_out: Callable[[], Awaitable[tuple[dict[str, bytes], list[str]]]]

    def __post_init__(self) -> None:
        self.loads_run = 0
        self._saved: ParsedFolder | None = None
        self._files: dict[str, bytes] = {}
        self._doubts = Doubts(None, None)
        self._texts: list[Text] = []
        self._held: dict[str, LoadedTokenizer] = {}
        self._slow: dict[str, LoadedTokenizer] = {}

    async def verify(self) -> list[Verification]:
        missing = [build for build in self.plan.distinct_builds if build.id not in self.results]

        async def verify_under(build: Build) -> None:
            try:
                found = await self._observe(build)
            except CutOffError as error:
                found = {"outcome": error.outcome, "error": str(error)}
            self._note(build, found)

        try:
            if missing:
                await self._prepare()
            await all_of(map(verify_under, missing))
        except _UNFETCHED as error:
            for build in missing:
                self._note(build, {"outcome": "not_fetched", "error": str(error)})
        return [self.results[build.id] for build in missing]

    async def comparison(self) -> Comparison:
        first, last = (self.results[self.plan.builds[end].id] for end in (0, -1))
        found: dict[str, Any] = {"is_settled": first.is_settled and last.is_settled}
        if judged := _by_outcome(first, last):
            found["verdict"], found["cause"] = judged
            if found["verdict"] == "fixed" and last.error:
                found |= {"verdict": "unknown", "cause": last.error}
        else:
            try:
                found |= await (
                    self._against_file() if self.plan.is_against_file else self._across(first, last)
                )
            except (CutOffError, *_UNFETCHED) as error:
                found = {"verdict": "unknown", "cause": str(error), "is_settled": False}
            if found["verdict"] == "same" and (gap := last.error or first.error):
                found |= {"verdict": "unknown", "cause": gap}
        return Comparison(**self._stamp(), **self.plan.ends, **found)

    async def _across(self, first: Verification, last: Verification) -> dict[str, Any]:
        slow_ids = {first.slow_behaviour_id, last.slow_behaviour_id} if self.plan.tries_slow else set()
        slow = ["slow class"] if slow_ids - {_NO_SLOW_CLASS} else []
        if first.behaviour_id == last.behaviour_id and len(slow_ids) < 2:
            return _judged([], [*(first.aspects or ()), *slow])
        ends = self.plan.builds[0], self.plan.builds[-1]
        await self._prepare()
        await all_of(map(self._hold, ends))
        before, after = (self._working(build) for build in ends)
        differences = await compare(before, after, self._texts, self.place.folder)
        if len(slow_ids) > 1:
            old, new = (self._slow[build.id] for build in ends)
            differences += await compare_slow(old, new, self._texts, self.place.folder)
        has_chat = any("chat" in (end.aspects or ()) for end in (first, last))
        aspects = [aspect for aspect in shared_aspects(before, after) if aspect != "chat" or has_chat]
        return _judged(differences, [*aspects, *slow])

    async def _against_file(self) -> dict[str, Any]:
        if all(entry["name"] != TOKENIZER_JSON for entry in self.row["files"]):
            return {"verdict": "unknown", "cause": "it works, and has no tokenizer.json to compare with"}
        (build,) = self.plan.builds
        await self._prepare()
        await self._hold(build)
        file = await LoadedTokenizer.load(self.worker(build), self.place, "file")
        if not file.loads:
            cause = f"it works, but `tokenizers` cannot read its tokenizer.json: {file.about.error}"
            return {"verdict": "unknown", "cause": cause}
        return _judged(
            await compare(file, self._working(build), self._texts, self.place.folder), file.aspects
        )

    async def _prepare(self) -> None:
        if self._saved is None:
            self._files, withheld = await self.lay_out()
            self._saved = read_settings(self._files)
            self._doubts = find_doubts(
                self._files, self.place.class_name, self._saved.config.has_remote_code, withheld
            )
            self._texts = texts_for(self._saved, self.plan.user_texts)

    async def _hold(self, build: Build) -> LoadedTokenizer:
        if build.id not in self._held:
            self.loads_run += 1
            if self.plan.tries_slow:  # first, since a crash takes all that the worker holds
                self._slow[build.id] = await self._load_slow(build)
            self._held[build.id] = await LoadedTokenizer.load(self.worker(build), self.place, "default")
        return self._held[build.id]

    async def _load_slow(self, build: Build) -> LoadedTokenizer:
        try:
            return await LoadedTokenizer.load(self.worker(build), self.place, "slow")
        except CutOffError as error:
            if error.outcome != "crash":
                raise
            return LoadedTokenizer(self.worker(build), "slow", Description("fails", str(error)))

    def _working(self, build: Build) -> LoadedTokenizer:
        held = self._held[build.id]
        if not held.loads:
            raise CutOffError("fails", f"it loaded under {build.label} before, and now: {held.about.error}")
        return held

    async def _observe(self, build: Build) -> dict[str, Any]:
        if doubt := self._doubts.always:
            return {"outcome": "unknown", "error": doubt}
        held = await self._hold(build)
        if trouble_of(held.about) and (doubt := self._doubts.if_it_fails):
            return {"outcome": "unknown", "error": doubt}
        shown = ("outcome", "error", "loaded_class", "ordinary_tokens", "sentinel_ids", "tag_ids")
        found = {name: getattr(held.about, name) for name in shown}
        if not held.loads:
            return found
        assert self._saved is not None
        found["is_tiny"] = bool(trouble_of(held.about)) and holds_own_vocabulary(
            self._files, await held.vocabulary()
        )
        found["behaviour_id"], found["aspects"] = await held.behaviour_id(self._texts), held.aspects
        found["ordinary_ids_id"], found["edge_ids_id"] = await held.ids_ids(
            self._texts, own_tokens(self._saved)
        )
        results = await held.run(list(map(encoding, BUILT_IN_TEXTS)))
        encoded = {text.text: result for text, result in zip(BUILT_IN_TEXTS, results, strict=True)}
        found["encodings"] = json.dumps({text: _ids_or_error(result) for text, result in encoded.items()})
        # From here on, `error` says why finding no difference would not show that there is none.
        if self._saved.config.has_remote_code:
            found["error"] = f"{REMOTE_CODE}; {held.about.loaded_class} was loaded in its place"
        chat_errors = await held.chat_errors()
        for template, error in chat_errors.items():
            found["error"] = f"the chat was not compared, since the {template} template renders none: {error}"
        if len(chat_errors) == len(held.about.chat_templates):
            found["aspects"] = [aspect for aspect in held.aspects if aspect != "chat"]
        if all(result.ids is None for text, result in encoded.items() if text.strip()):
            found["error"] = f"it loads, but raises an error on every text: {results[0].error}"
        if slow := self._slow.get(build.id):
            is_slow = slow.loads and not (slow.about.loaded_class or "").endswith("Fast")
            found["slow_behaviour_id"] = await slow.behaviour_id(self._texts) if is_slow else _NO_SLOW_CLASS
        return found

    def _note(self, build: Build, found: dict[str, Any]) -> None:
        if found.get("error") and "/" in self.place.name:  # other repos share this result
            found["error"] = found["error"].replace(self.place.name, "REPO")
        self.results[build.id] = Verification(
            **self._stamp(), transformers=build.label, build_id=build.id, **found
        )

    def _stamp(self) -> dict[str, Any]:
        return self.plan.keys | {
            "fileset_id": self.row["fileset_id"],
            "repo_id": self.row["repo_id"] if self.row["is_loner"] else None,
            "verified_at": datetime.now(UTC).isoformat(timespec="microseconds"),
        }


def _by_outcome(first: Verification, last: Verification) -> tuple[Verdict, str | None] | None:
    """The verdict and its cause, unless it works under both."""
    for result in (first, last):
        if result.outcome == "unknown":
            return "unknown", result.error
        if result.outcome in ("timeout", "memory", "not_fetched"):
            return "unknown", f"{result.outcome.replace('_', ' ')}: {result.error}"
    if first.is_tiny and last.is_tiny:  # as one for DNA is
        return None
    old, new = trouble_of(first), trouble_of(last)
    if new:
        return "fails" if old else "broken", new
    return ("fixed", old) if old else None


def trouble_of(result: Verification | Description) -> str | None:
    if result.outcome != "loads":
        return result.error
    return "it loads as a stub, with no vocabulary" if (result.ordinary_tokens or 0) <= STUB_TOKENS else None


def _ids_or_error(result: Result) -> object:
    return result.error.partition(":")[0] if result.error and result.ids is None else result.ids


def _judged(differences: list[Difference], aspects: list[str]) -> dict[str, Any]:
    return {
        "verdict": "changed" if differences else "same",
        "cause": differences[0].cause if differences else None,
        "aspects": sorted(aspects, key=ASPECTS.index),
        "differences": msgspec.json.encode(differences).decode(),
    }
