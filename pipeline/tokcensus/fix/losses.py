"""Finds what a repair loses although the builds agree: listed tokens, text, or the tokenizer's class."""

import json
import re
import unicodedata
from collections.abc import Sequence

from tokcensus.comparison.loaded import LoadedTokenizer, decoding, encoding
from tokcensus.comparison.texts import MARKERS, OWN_TOKENS, USER_TEXTS, Text
from tokcensus.escaping import shortened
from tokcensus.files import names
from tokcensus.fix.edits import GENERIC_CLASS
from tokcensus.fix.proof import Baseline
from tokcensus.fix.trial_loader import Load, TrialLoader
from tokcensus.parse.folder import ParsedFolder

_MOST_USER_TEXTS = 2000
_COMMON_ARGUMENTS = ("add_eos_token", "add_bos_token", "add_prefix_space", "do_lower_case")
_PROBES = [encoding(Text("prose", text)) for text in ("The Red Fox", "fox")]


async def lost_tokens(parsed: ParsedFolder, rows: int | None, loads: Sequence[Load]) -> str | None:
    """A reason to refuse the repair, if a load lacks a token that the files list or gives its id away."""
    # A token beyond the model's embedding `rows` was not trained, so added_tokens.json may list it in vain.
    listed = [
        content
        for content, (token, file) in parsed.written.items()
        if not (file == names.ADDED_TOKENS and rows and (token.id or 0) >= rows)
    ]
    recorded = {token.content: token.id for token in parsed.added_tokens}
    for load in loads:
        ids = {entry["content"]: int(token_id) for token_id, entry in load.traits.added.items()}
        if not ids.keys() >= {*listed, *recorded}:  # the whole vocabulary is slow to fetch
            ids = await load.tokenizer.vocabulary()
        if missing := [token for token in listed if token not in ids]:
            more = f" and {len(missing) - 5:,} more" if len(missing) > 5 else ""
            shown = shortened(", ".join(missing[:5]), 200) + more
            return (
                f"{parsed.written[missing[0]][1]} lists {shown}, which {load.build.label} would not load. "
                "A repair may lose no token. If the model was trained without them, "
                "take them out of that file"
            )
        owners = {ids.get(token): token for token in recorded}
        # As when the tokenizer comes from a sibling that added the same tags in another order.
        for token, token_id in recorded.items():
            if token in ids and owners.get(token_id, token) != token:
                return (
                    f"{names.ADDED_TOKENS} gives {shortened(token, 60)} the id {token_id}, which "
                    f"{load.build.label} gives to {shortened(owners[token_id], 60)}. "
                    "The files are of two tokenizers; keep those that the model was trained with"
                )
    return None


async def lost_text(baseline: Baseline, in_file: LoadedTokenizer, *, is_file_edited: bool) -> str | None:
    """Describes the shortest text that the reference does not decode whole, although the files keep it.

    They keep it if another build and tokenizer.json both do. If the repair edits that file, it decides alone.
    """
    reference, file = baseline.reference, [in_file] if in_file.loads else []
    others = [load.tokenizer for load in baseline.originals if load is not reference and not load.error]
    plain = [text for text in baseline.texts.built_in if text.kind not in (MARKERS, OWN_TOKENS)]
    of_user = (Text(USER_TEXTS, text) for text in baseline.texts.user[:_MOST_USER_TEXTS])
    texts = sorted([*plain, *of_user], key=lambda text: len(text.text))
    for witnesses in [file] if file and is_file_edited else [[*file, other] for other in others]:
        decoded = [await _round_trips(tokenizer, texts) for tokenizer in (reference.tokenizer, *witnesses)]
        for (_, text), back, *kept in zip(texts, *decoded, strict=True):
            is_kept = all(_is_whole(other or "", text, folds_accents=False) for other in kept)
            if is_kept and back is not None and not _is_whole(back, text, folds_accents=True):
                old, new = (json.dumps(shortened(side, 60), ensure_ascii=False) for side in (text, back))
                return f"{reference.build.label} loses text that the files keep: {old} comes back as {new}"
    return None


async def costs_of_freezing(
    loader: TrialLoader, reference: Load, before: Sequence[Load], after: Sequence[Load]
) -> list[str]:
    """Empty unless a build that gave a class of its own now gives the generic one."""
    pairs = zip(before, after, strict=True)
    if not (lost := [old for old, new in pairs if new.is_generic and not (old.error or old.is_generic)]):
        return []
    old_class = lost[-1].class_name
    costs = [
        f"AutoTokenizer now gives {GENERIC_CLASS}, which version 5 calls TokenizersBackend, "
        f"and not {old_class}. use_fast=False gives it too.",
        f"Any other argument that only {old_class} takes may have no effect.",
        f"Code that calls {old_class}.from_pretrained itself still gets that class's own pipeline.",
    ]
    if methods := sorted({method for load in lost for method in load.traits.own_methods}):
        costs.insert(1, f"That class's own methods are gone, or are the generic ones: {', '.join(methods)}.")
    costs[:0] = await _ignored_arguments(loader, reference, after)
    if any(load.traits.switches_language for load in lost):
        costs.insert(0, "Every text now gets the same language code: src_lang and tgt_lang have no effect.")
    return costs


async def _ignored_arguments(loader: TrialLoader, original: Load, frozen: Sequence[Load]) -> list[str]:
    """Tries the arguments that scripts often pass to `from_pretrained`, before and after freezing."""

    async def has_effect(load: Load, key: str, value: bool) -> bool:
        other = await loader.with_arguments(load, **{key: value})
        return other.loads and await other.run(_PROBES) != await load.tokenizer.run(_PROBES)

    costs = []
    for key in (key for key in _COMMON_ARGUMENTS if key in original.traits.switches):
        for value in (
            value for value in (True, False) if original.tokenizer.about.settings.get(key) is not value
        ):
            if await has_effect(original, key, value):
                labels = [load.build.label for load in frozen if not await has_effect(load, key, value)]
                where = f" under {', '.join(labels)}" * (len(labels) < len(frozen))
                costs += [f"from_pretrained(..., {key}={value}) no longer changes the ids{where}."] * bool(
                    labels
                )
                break
    return costs


async def _round_trips(tokenizer: LoadedTokenizer, texts: Sequence[Text]) -> list[str | None]:
    trials = list(map(encoding, texts))
    encoded = zip(trials, await tokenizer.run(trials), strict=True)
    decodings = [
        decoding(trial, result.ids or (), skips_special=True, is_bare=True) for trial, result in encoded
    ]
    return [result.text for result in await tokenizer.run(decodings)]


def _is_whole(decoded: str, text: str, *, folds_accents: bool) -> bool:
    """Whether it has the text's letters, digits and word breaks in order. Case may be folded on purpose."""

    def words(value: str) -> str:
        letters = unicodedata.normalize("NFKD" if folds_accents else "NFKC", value.casefold())
        return " ".join(re.findall(r"\w+", "".join(c for c in letters if not unicodedata.combining(c))))

    rest = iter(words(decoded))
    return all(character in rest for character in words(text))
