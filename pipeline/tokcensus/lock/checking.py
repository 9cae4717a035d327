"""Holds a loaded tokenizer against a lock."""

from collections import Counter
from typing import Any

from msgspec.structs import asdict, replace

from tokcensus.comparison.causes import Cause, Mismatch, flag_words
from tokcensus.comparison.changes import moved_between, token_changes, value_changes
from tokcensus.comparison.contents import Contents
from tokcensus.comparison.differences import best_examples, mismatches_among
from tokcensus.comparison.loaded import decoding
from tokcensus.comparison.texts import ORDINARY_KINDS, USER_TEXTS
from tokcensus.comparison.wording import in_quotes
from tokcensus.lock.format import Lock
from tokcensus.lock.recording import (
    added_tokens,
    expected_results,
    file_hashes,
    model_hash,
    release_of,
    settings,
    special_tokens,
    steps_hash,
    vocabulary_hash,
)

# A cause is found by experiments on both sides, and a lock cannot be run.
_NO_CAUSE = Cause(("unknown",), "a lock holds results, and no pipeline to experiment on")
_MOST_FLAG_CHANGES = 5


async def changes_since(lock: Lock, now: Contents) -> dict[str, Any]:
    """The fields of a `LockResult` that say what differs. All but `ties` are empty if nothing does."""
    expected = expected_results(lock)
    # With no tokens on either side, an example shows the ids.
    found = [replace(result, tokens=None) for result in await now.loaded.run(list(expected))]
    mismatches = mismatches_among(list(expected), list(expected.values()), found)
    ties = {found.trial for found in mismatches if await _is_tie(found, now)}
    mismatches = [found for found in mismatches if found.trial not in ties]
    differences = best_examples(mismatches, [_NO_CAUSE] * len(mismatches), ORDINARY_KINDS)

    old = {one.token: one.id for one in lock.added_tokens}
    # Releases disagree on which pieces count as added, so only an id past the lock's vocabulary is new.
    new = {one.token: one.id for one in added_tokens(now) if one.id >= lock.vocabulary_size}
    moved = moved_between(
        old, new | {token: now.vocabulary[token] for token in old if token in now.vocabulary}
    )
    return asdict(token_changes(moved)) | {
        "ties": len(ties),
        "other_changes": [
            *_hashed_changes(lock, now),
            *_untried_flag_changes(lock, now),
        ],
        "special_tokens": value_changes(lock.special_tokens, special_tokens(now)),
        "chat_templates": value_changes(lock.chat_templates, now.template_hashes),
        "settings": value_changes(lock.settings, settings(now)),
        "differences": [found for found in differences if found.aspect != "special tokens"],
    }


def _hashed_changes(lock: Lock, now: Contents) -> list[str]:
    others = []
    if vocabulary_hash(now.vocabulary) != lock.vocabulary_sha256:
        sizes = f"{lock.vocabulary_size:,} → {len(now.vocabulary):,} tokens"
        is_resized = lock.vocabulary_size != len(now.vocabulary)
        others.append(
            f"the vocabulary: {sizes if is_resized else 'as many tokens, but not with the same ids'}"
        )
    elif lock.model_sha256 and model_hash(now) not in (None, lock.model_sha256):
        others.append("the model's merges or scores")
    # Another release writes one behaviour in other steps, so under it only the texts decide.
    is_same_build = (lock.transformers, lock.tokenizers) == (release_of(now), now.loaded.about.library)
    if is_same_build and lock.steps_sha256 and steps_hash(now) not in (None, lock.steps_sha256):
        others.append("a step of the pipeline, a Python class's subword model, or Whisper's prompt")
    in_files = file_hashes(now)
    others += (
        f"the ids in {name}" for name, old in lock.file_vocabularies.items() if in_files.get(name, old) != old
    )
    if lock.label_ids != now.traits.target_ids:
        others.append(f"the ids of a text_target: {lock.label_ids} → {now.traits.target_ids}")
    if lock.splits_at_random != now.loaded.about.is_random:
        others.append(
            f"it {'no longer' if lock.splits_at_random else 'now'} splits at random, as with dropout"
        )
    return others


async def _is_tie(mismatch: Mismatch, now: Contents) -> bool:
    """Whether a Unigram spells a built-in text with the same pieces in another order, so at the same score.

    Which of two such splits wins hangs on the scores' last digits, and every save may round those anew.
    """
    trial, old, new = mismatch
    if trial.aspect != "ids" or trial.kind == USER_TEXTS or not (old.ids and new.ids and now.is_unigram):
        return False
    if Counter(old.ids) != Counter(new.ids) or old.essence[1:] != new.essence[1:]:
        return False
    first, second = await now.loaded.run([decoding(trial, side.ids or (), False) for side in (old, new)])
    return first == second


def _untried_flag_changes(lock: Lock, now: Contents) -> list[str]:
    """Other flags may or may not change ids. The texts decide, if the lock has some around such a token."""
    old, new = {one.token: one.flags for one in lock.added_tokens}, now.loaded.about.flags
    by_change: dict[str, list[str]] = {}
    for token in (
        token for token in old | new if token in now.vocabulary and old.get(token) != new.get(token)
    ):
        if token in old or now.vocabulary[token] < lock.vocabulary_size:
            change = " → ".join(flag_words(side.get(token)) for side in (old, new))
            by_change.setdefault(change, []).append(token)
    tried = {entry.text for entry in lock.texts}
    return [
        f"{in_quotes(tokens[0], 50)}: {change}"
        for change, tokens in by_change.items()
        if tried.isdisjoint(tokens)
    ][:_MOST_FLAG_CHANGES]
