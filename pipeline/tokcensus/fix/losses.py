"""Finds what a repair would lose although both releases agree: tokens that the files list, or text."""

import re
import unicodedata
from collections.abc import Sequence

from tokcensus.escaping import shortened
from tokcensus.fix.bench import Load
from tokcensus.parse.saved import Saved
from tokcensus.texts import OWN_TOKENS, Text
from tokcensus.verify.held import Held, Trial, encoding


async def lost_tokens(saved: Saved, loads: Sequence[Load]) -> str | None:
    """Says which of the tokens that the files as saved number are missing from one of these loads."""
    for load in loads:
        missing = [token for token in saved.written if token not in load.held.about.flags]
        if missing:
            vocabulary = await load.held.vocabulary()
            missing = [token for token in missing if token not in vocabulary]
        if missing:
            shown = shortened(", ".join(missing[:5]), 200) + f" and {len(missing) - 5:,} more" * (
                len(missing) > 5
            )
            return f"{saved.written[missing[0]][1]} lists {shown}, which {load.build.label} would not load"
    return None


async def lost_text(
    reference: Held, witnesses: Sequence[Held], texts: Sequence[Text]
) -> tuple[str, str] | None:
    """The shortest text that every witness decodes whole and the reference does not, and what it gives."""
    plain = sorted((text for text in texts if text.kind != OWN_TOKENS), key=lambda text: len(text.text))
    kept = [await _round_trips(witness, plain) for witness in witnesses]
    for text, back, *others in zip(plain, await _round_trips(reference, plain), *kept, strict=True):
        is_kept = all(_holds(other or "", text.text, folds_accents=False) for other in others)
        if is_kept and back is not None and not _holds(back, text.text, folds_accents=True):
            return text.text, back
    return None


async def _round_trips(held: Held, texts: Sequence[Text]) -> list[str | None]:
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
