"""Finds what a repair would lose although both releases agree: tokens that the files list, or text."""

import re
import unicodedata
from collections.abc import Sequence

from tokcensus.compare.loaded import LoadedTokenizer, Trial, encoding
from tokcensus.compare.texts import OWN_TOKENS, Text
from tokcensus.escaping import shortened
from tokcensus.files import names
from tokcensus.fix.trial_loader import Load
from tokcensus.parse.folder import ParsedFolder


async def lost_tokens(parsed: ParsedFolder, loads: Sequence[Load]) -> str | None:
    """A reason to refuse the repair, if a load lacks a token that the files list or gives its id away."""
    rows = parsed.model.vocab_size
    # No model was trained with a token that it has no row for, and no edit takes it out of that file.
    listed = [
        content
        for content, (token, file) in parsed.written.items()
        if not (file == names.ADDED_TOKENS and rows and (token.id or 0) >= rows)
    ]
    recorded = {token.content: token.id for token in parsed.added_tokens}
    for load in loads:
        ids = await load.held.vocabulary() if listed else {}
        if missing := [token for token in listed if token not in ids]:
            shown = shortened(", ".join(missing[:5]), 200) + f" and {len(missing) - 5:,} more" * (
                len(missing) > 5
            )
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


async def lost_text(
    reference: LoadedTokenizer, witnesses: Sequence[LoadedTokenizer], texts: Sequence[Text]
) -> tuple[str, str] | None:
    """The shortest text that every witness decodes whole and the reference does not, and what it gives."""
    plain = sorted((text for text in texts if text.kind != OWN_TOKENS), key=lambda text: len(text.text))
    kept = [await _round_trips(witness, plain) for witness in witnesses]
    for text, back, *others in zip(plain, await _round_trips(reference, plain), *kept, strict=True):
        is_kept = all(_holds(other or "", text.text, folds_accents=False) for other in others)
        if is_kept and back is not None and not _holds(back, text.text, folds_accents=True):
            return text.text, back
    return None


async def _round_trips(held: LoadedTokenizer, texts: Sequence[Text]) -> list[str | None]:
    encoded = await held.run(list(map(encoding, texts)))
    trials = [
        Trial("decoding", "", "", ("decode", tuple(result.ids or ()), True, True)) for result in encoded
    ]
    return [result.text for result in await held.run(trials)]


def _holds(decoded: str, text: str, *, folds_accents: bool) -> bool:
    """Its letters, digits and the gaps between words, in order. Many tokenizers fold case on purpose."""

    def words(value: str) -> str:
        letters = unicodedata.normalize("NFKD" if folds_accents else "NFKC", value.casefold())
        return " ".join(re.findall(r"\w+", "".join(c for c in letters if not unicodedata.combining(c))))

    rest = iter(words(decoded))
    return all(character in rest for character in words(text))
