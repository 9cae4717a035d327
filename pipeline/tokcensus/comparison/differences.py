"""Finds where two loaded tokenizers behave differently, and keeps the shortest example of each cause."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from tokcensus.comparison.causes import Cause, Mismatch, Moved, explain, token_cause
from tokcensus.comparison.changed_texts import texts_to_explain
from tokcensus.comparison.changes import moved_between
from tokcensus.comparison.loaded import LoadedTokenizer, Result, Trial
from tokcensus.comparison.results import TIE, Difference, IdsChange, gravity
from tokcensus.comparison.texts import (
    MARKERS,
    ORDINARY_KINDS,
    OWN_TOKENS,
    USER_TEXTS,
    TextSet,
    is_marker,
    texts_around,
)
from tokcensus.files.names import TOKENIZER_JSON
from tokcensus.parse.values import Evidence

ASPECTS = ("ids", "decoding", "pair", "special tokens", "slow class", "chat")
_MOST_ODD_TOKENS = 12


def shared_aspects(before: LoadedTokenizer, after: LoadedTokenizer) -> list[str]:
    """The aspects to compare. A chat counts even if one side has lost its template."""
    sides = before.about, after.about
    has_chat = any(side.chat_templates for side in sides) and all(side.renders_chat for side in sides)
    return [aspect for aspect in before.aspects if aspect != "chat"] + ["chat"] * has_chat


async def compare(
    before: LoadedTokenizer, after: LoadedTokenizer, texts: TextSet, folder: str
) -> list[Difference]:
    """The differences, by aspect and the gravest first. Both workers can write to `folder`."""
    return await explained(before, after, *await find_mismatches(before, after, texts), folder)


async def explained(
    before: LoadedTokenizer, after: LoadedTokenizer, mismatches: Sequence[Mismatch], moved: Moved, folder: str
) -> list[Difference]:
    differences = await by_cause(before, after, mismatches, moved, folder)
    if moved and not any(found.aspect == "ids" and found.extent != "ties" for found in differences):
        differences.append(moved_token(before, after, moved))
    if before.about.is_random != after.about.is_random:
        differences.append(other_randomness(before, after))
    return sorted(
        differences, key=lambda found: (ASPECTS.index(found.aspect), -gravity(found.extent), -found.texts)
    )


async def find_mismatches(
    before: LoadedTokenizer, after: LoadedTokenizer, texts: TextSet
) -> tuple[list[Mismatch], Moved]:
    moved = await _moved_tokens(before, after)
    tried = {text.text for text in texts.built_in if text.kind in (MARKERS, OWN_TOKENS)}
    odd = [
        text
        for token in _odd_tokens(before, after, moved)
        if token not in tried
        for text in texts_around(token, MARKERS if is_marker(token) else OWN_TOKENS)
    ]
    aspects = shared_aspects(before, after)
    of_user = await texts_to_explain(before, after, texts.user)
    trials = await before.trials([*texts.built_in, *of_user, *odd], aspects, after.about.chat_templates)
    olds, news = await before.run(trials), await after.run(trials)
    if before.form == "file":  # it is the class's to hand out token types, and to ask for boxes
        news = [replace(new, types=None, error=None if new.ids is not None else new.error) for new in news]
    return mismatches_among(trials, olds, news), moved


def mismatches_among(
    trials: Sequence[Trial], olds: Sequence[Result], news: Sequence[Result]
) -> list[Mismatch]:
    return [
        found for found in map(Mismatch, trials, olds, news) if found.before.essence != found.after.essence
    ]


async def by_cause(
    before: LoadedTokenizer, after: LoadedTokenizer, mismatches: Sequence[Mismatch], moved: Moved, folder: str
) -> list[Difference]:
    causes, ordinary = await explain(before, after, mismatches, moved, folder), set(ORDINARY_KINDS)
    if any(mismatch.trial.aspect == "ids" for mismatch in mismatches):
        ordinary |= await before.served_kinds() | await after.served_kinds()
    return best_examples(mismatches, causes, ordinary)


def best_examples(
    mismatches: Sequence[Mismatch], causes: Sequence[Cause], ordinary: Collection[str]
) -> list[Difference]:
    """One for each aspect and cause. `ordinary` has the kinds of text that count as ordinary."""
    groups: defaultdict[object, list[tuple[Mismatch, Cause]]] = defaultdict(list)
    for mismatch, cause in zip(mismatches, causes, strict=True):
        trial = mismatch.trial
        groups[trial.aspect, cause.parts, trial.kind == USER_TEXTS].append((mismatch, cause))
    return [_best_example(group, ordinary) for group in groups.values()]


def other_randomness(before: LoadedTokenizer, after: LoadedTokenizer) -> Difference:
    old, new = ("random splits" if side.about.is_random else "fixed splits" for side in (before, after))
    found = Difference("ids", "model", f"{old} → {new}", "any text", old, new, parts=["model"])
    return replace(found, extent="ordinary text", evidence=[Evidence(TOKENIZER_JSON, "model", new, old)])


async def compare_slow(
    before: LoadedTokenizer, after: LoadedTokenizer, texts: TextSet, folder: str
) -> list[Difference]:
    if before.loads and after.loads:
        shown: dict[object, Difference] = {}
        for found in await compare(before, after, texts, folder):
            slow = replace(
                found, aspect="slow class", extent="none", detail=f"{found.aspect}; {found.detail}"
            )
            shown.setdefault((found.cause, USER_TEXTS in found.kinds), slow)
        return list(shown.values())
    if before.loads == after.loads:
        return []
    old, new = (side.about.error or "it loads" for side in (before, after))
    detail = "it loads under one build only"
    return [Difference("slow class", "class", detail, "use_fast=False", old, new, parts=["class"])]


async def _moved_tokens(before: LoadedTokenizer, after: LoadedTokenizer) -> Moved:
    if before.about.vocabulary_id == after.about.vocabulary_id:
        return {}
    return moved_between(await before.vocabulary(), await after.vocabulary())


def _odd_tokens(before: LoadedTokenizer, after: LoadedTokenizer, moved: Moved) -> list[str]:
    """Picks one added token for each way in which ids or flags differ, to be tried in texts."""
    old, new = before.about.flags, after.about.flags
    by_change: dict[str, str] = {}
    for token in sorted(old.keys() | new.keys(), key=lambda token: (len(token), token)):
        if token in moved or old.get(token) != new.get(token):
            by_change.setdefault(repr([token in moved, old.get(token), new.get(token)]), token)
    return list(by_change.values())[:_MOST_ODD_TOKENS]


def moved_token(before: LoadedTokenizer, after: LoadedTokenizer, moved: Moved) -> Difference:
    """Reports a change in the vocabulary that no text has met."""
    token, ids = next(iter(moved.items()))
    cause = token_cause(before, after, token, moved)
    old, new = ([token_id] if token_id is not None else [] for token_id in ids)
    shown = [token] * len(old), [token] * len(new), list[int | None](old), list[int | None](new)
    found = Difference(
        "ids", cause.name, cause.detail, token, *shown, ["vocabulary"], len(moved), "edge cases"
    )
    return replace(found, parts=list(cause.parts), evidence=list(cause.evidence))


def _extent(mismatch: Mismatch, cause: Cause, ordinary: Collection[str]) -> IdsChange:
    trial, old, new = mismatch
    has_same_ids = (old.ids, old.error is None) == (new.ids, new.error is None)
    if trial.aspect not in ("ids", "pair", "chat") or has_same_ids:
        return "none"
    if cause.parts == (TIE,):
        return "ties"
    return "ordinary text" if trial.kind in ordinary else "edge cases"


def _best_example(group: list[tuple[Mismatch, Cause]], ordinary: Collection[str]) -> Difference:
    def rank(item: tuple[Mismatch, Cause]) -> tuple[object, ...]:
        """The gravest text, and of those the shortest. A blank one serves only if there is no other."""
        trial, extent = item[0].trial, _extent(*item, ordinary)
        is_marker_text = trial.kind == MARKERS and extent == "edge cases"
        return -gravity(extent), not is_marker_text, not trial.text.strip(), len(trial.text)

    mismatch, cause = min(group, key=rank)
    trial, old, new = mismatch
    if old.error and new.error:  # the class takes no plain text, so its pipeline's ids differ
        old, new = (side if side.ids is None else replace(side, error=None) for side in (old, new))
    is_text = old.text != new.text
    has_other_types = old.ids == new.ids and not is_text
    return Difference(
        trial.aspect,
        cause.name,
        cause.detail,
        trial.text,
        _shown(old, is_text, has_other_types),
        _shown(new, is_text, has_other_types),
        old.ids,
        new.ids,
        kinds=list(dict.fromkeys(mismatch.trial.kind for mismatch, _ in group)),
        texts=len({mismatch.trial.text for mismatch, _ in group}),
        extent=_extent(mismatch, cause, ordinary),
        parts=list(cause.parts),
        evidence=list(cause.evidence),
    )


def _shown(result: Result, is_text: bool, has_other_types: bool) -> list[str] | str:
    if result.error is not None:
        return result.error
    if is_text:
        return result.text or ""
    if has_other_types:
        return f"token types {result.types}" if result.types else "no token types"
    return result.tokens or []
