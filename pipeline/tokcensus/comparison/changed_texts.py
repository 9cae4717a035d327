"""Tells which of the user's texts two tokenizers treat differently, and picks some to explain."""

import base64
import heapq
import zlib
from collections.abc import Iterator, Sequence

from tokcensus.comparison.loaded import LoadedTokenizer
from tokcensus.comparison.texts import USER_TEXTS, Text

# Of each sort of difference. Looking for a cause takes many calls for each text.
_MOST_EXPLAINED = 300
_Hashes = tuple[int, ...]


async def texts_to_explain(
    before: LoadedTokenizer, after: LoadedTokenizer, texts: Sequence[str]
) -> list[Text]:
    """The shortest that get other ids, the same ids in another order, or only another decoding.

    The second sort are mostly ties, which must not crowd out the first.
    """
    by_sort: dict[tuple[bool, bool], list[str]] = {}
    for text, (old, new) in zip(texts, await _both_hashes(before, after, texts), strict=True):
        if old != new:
            by_sort.setdefault((old[0] == new[0], old[1] == new[1]), []).append(text)
    shortest = (heapq.nsmallest(_MOST_EXPLAINED, found, key=len) for found in by_sort.values())
    return [Text(USER_TEXTS, text) for found in shortest for text in found]


async def changed_ids(before: LoadedTokenizer, after: LoadedTokenizer, texts: Sequence[str]) -> str:
    """Whether each text gets other ids, in a form that is small enough to store."""
    flags = bytes(old[0] != new[0] for old, new in await _both_hashes(before, after, texts))
    return base64.b64encode(zlib.compress(flags)).decode() if any(flags) else ""


def changed_among(texts: Sequence[str], changed: str) -> set[str]:
    """`changed` is what `changed_ids` gave for these texts."""
    flags = zlib.decompress(base64.b64decode(changed)) if changed else b""
    return {text for text, flag in zip(texts, flags, strict=False) if flag}


async def _both_hashes(
    before: LoadedTokenizer, after: LoadedTokenizer, texts: Sequence[str]
) -> Iterator[tuple[_Hashes, _Hashes]]:
    old, new = [await side.text_hashes(texts, is_bare=before.form == "file") for side in (before, after)]
    return zip(old, new, strict=True)
