"""Turns a loaded tokenizer's results into a lock, and a lock back into the results that it expects."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

from tokcensus.builds.environments import version_of
from tokcensus.comparison.contents import Contents
from tokcensus.comparison.loaded import Result, Trial, chat, decoding, encoding, named_token, pair
from tokcensus.comparison.texts import CHATS, NAMED_TOKENS, OWN_TOKENS, PAIRS, USER_TEXTS, Text
from tokcensus.lock.format import FORMAT, Lock, LockedChat, LockedText, LockedToken

_RAISES = "an error"
# They shape a batch, so no single text shows them.
_BATCH_SETTINGS = ("model_max_length", "padding_side", "truncation_side")


async def record(contents: Contents) -> Lock:
    loaded, about, vocabulary = contents.loaded, contents.loaded.about, contents.vocabulary
    built_in = contents.texts.built_in
    # The flag `normalized` shows only in another case, under a normalizer that folds it.
    other_case = (Text(OWN_TOKENS, text.text.swapcase()) for text in built_in if text.text in about.flags)
    texts = dict.fromkeys([*built_in, *other_case, *(Text(USER_TEXTS, text) for text in contents.texts.user)])
    await loaded.run(await loaded.trials(list(texts), loaded.aspects))
    results = loaded.results

    def locked_text(trial: Trial) -> LockedText:
        result = results[trial]
        entry = LockedText(kind=trial.kind, text=trial.call[1], ids=result.ids, raises=bool(result.error))
        entry.token_type_ids = result.types if any(result.types or ()) else None
        if trial.aspect == "pair":
            entry.text_pair = trial.call[2]
        elif result.ids:
            entry.decoded, entry.decoded_skipping_special = (
                results[decoding(trial, result.ids, skips)].text for skips in (False, True)
            )
        return entry

    entries = list(map(locked_text, [*map(encoding, texts), *map(pair, PAIRS)]))
    chats = [
        LockedChat(template=name, messages=list(messages), rendered=result.text, ids=result.ids)
        for name in about.chat_templates
        for messages in CHATS
        for result in [results[chat(messages, name)]]
    ]
    return Lock(
        format=FORMAT,
        transformers=release_of(contents),
        tokenizers=about.library,
        vocabulary_size=len(vocabulary),
        vocabulary_sha256=vocabulary_hash(vocabulary),
        model_sha256=model_hash(contents),
        steps_sha256=steps_hash(contents),
        file_vocabularies=file_hashes(contents),
        label_ids=contents.traits.target_ids,
        splits_at_random=about.is_random,
        special_tokens=special_tokens(contents),
        chat_templates=contents.template_hashes,
        settings=settings(contents),
        entry_count=len(entries) + len(chats),
        added_tokens=added_tokens(contents),
        texts=entries,
        chats=chats,
    )


def expected_results(lock: Lock) -> dict[Trial, Result]:
    results = {}
    for entry in lock.texts:
        is_pair = entry.text_pair is not None
        trial = (
            pair((entry.text, entry.text_pair or "")) if is_pair else encoding(Text(entry.kind, entry.text))
        )
        results[trial] = Result(
            entry.ids, types=entry.token_type_ids, error=_RAISES if entry.raises else None
        )
        if entry.ids and not is_pair:
            for skips, text in ((False, entry.decoded), (True, entry.decoded_skipping_special)):
                results[decoding(trial, entry.ids, skips)] = _result(None, text)
    for key in NAMED_TOKENS:
        _, token_id = lock.special_tokens.get(key, (None, None))
        results[named_token(key)] = Result([] if token_id is None else [token_id])
    return results | {chat(one.messages, one.template): _result(one.ids, one.rendered) for one in lock.chats}


def vocabulary_hash(vocabulary: dict[str, int]) -> str:
    by_id = sorted((token_id, token) for token, token_id in vocabulary.items())
    return _sha256((str(token_id), token) for token_id, token in by_id)


def model_hash(contents: Contents) -> str | None:
    return None if contents.ranking is None else _sha256(contents.ranking)


def steps_hash(contents: Contents) -> str | None:
    """Without the post-processor, all of whose effect every text shows."""
    steps = {part: step for part, step in contents.steps.items() if part != "post_processor"}
    held = steps, contents.python_ranks, contents.traits.prompt_ids
    return hashlib.sha256(json.dumps(held, sort_keys=True).encode()).hexdigest() if any(held) else None


def file_hashes(contents: Contents) -> dict[str, str]:
    return {name: vocabulary_hash(ids) for name, ids in contents.file_vocabularies.items()}


def release_of(contents: Contents) -> str:
    return str(version_of(contents.loaded.worker.build.label))


def special_tokens(contents: Contents) -> dict[str, tuple[str, int | None]]:
    results = contents.loaded.results
    return {
        key: (token, next(iter(results[named_token(key)].ids or ()), None))
        for key, token in contents.special_tokens.items()
    }


def settings(contents: Contents) -> dict[str, Any]:
    return {key: contents.traits.settings.get(key) for key in _BATCH_SETTINGS}


def added_tokens(contents: Contents) -> list[LockedToken]:
    ids, flags = contents.vocabulary, contents.loaded.about.flags
    tokens = (LockedToken(id=ids[token], token=token, flags=flags[token]) for token in flags if token in ids)
    return sorted(tokens, key=lambda one: (one.id, one.token))


def _result(ids: list[int | None] | None, text: str | None) -> Result:
    return Result(ids, text=text, error=_RAISES if text is None else None)


def _sha256(pairs: Iterable[tuple[str, str]]) -> str:
    return hashlib.sha256("".join(f"{first}\0{second}\0" for first, second in pairs).encode()).hexdigest()
