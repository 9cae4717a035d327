"""Counts the sentinels and finds their order, always by id."""

from itertools import pairwise

import msgspec

from tokcensus.files import names
from tokcensus.parse.values import SENTINEL, sentinel_name, sentinel_number
from tokcensus.profiles.predicted_loads import PredictedLoads

_T5_CORE = frozenset({"<pad>", "</s>", "<unk>"})


class SentinelFacts(msgspec.Struct, kw_only=True):
    """Sentinels"""

    sentinel_count: int | None
    """Distinct N among `<extra_id_N>` and `▁<extra_id_N>`, whether in the files or added at load"""
    sentinel_order: str
    """By id as N rises: `reversed`, `ascending`, `irregular`, `single`, `none` or `unknown`"""
    sentinel_list_order: str
    """The order of the sentinels' names in the special-token list, in the same words"""
    sentinel_0_id: int | None
    """The id for N = 0"""
    sentinel_first_id: int | None
    """The lowest id of a sentinel"""
    sentinel_last_id: int | None
    """The highest id of a sentinel"""
    sentinel_id_source: str | None
    """The file that gave the ids, `byte vocabulary` or `appended at load`"""
    piece_sentinel_count: int
    """Sentinels spelled with a leading `▁`"""
    bare_sentinel_count: int
    """Sentinels spelled without one"""
    invented_sentinel_count: int | None
    """Sentinels that the loader adds although no file holds them"""
    tokens_after_sentinels: int | None
    """Added tokens with a higher id than every sentinel"""


def sentinel_facts(predicted: PredictedLoads) -> SentinelFacts:
    parsed, layout = predicted.parsed, predicted.layout
    spellings = layout.sentinels
    # Text maps to the bare spelling where both exist, so it is read last and wins.
    ids = {
        sentinel_number(token) or 0: token_id
        for token, token_id in sorted(spellings.items(), key=lambda item: not item[0].startswith("▁"))
    }
    known = {number: token_id for number, token_id in ids.items() if token_id is not None}
    has_ids = bool(ids) and len(known) == len(ids)
    if ids:
        order = _order(known) if has_ids else "unknown"
    else:
        order = "none" if _absence_is_known(predicted) else "unknown"
    last_id = max(known.values()) if has_ids else None
    listed = [number for token in parsed.listed if (number := sentinel_number(token.content)) is not None]
    in_files = {
        *(layout.base.sentinels if layout.base else ()),
        *parsed.written,
        *(t.content for t in parsed.listed),
    }
    piece_count = sum(token.startswith("▁") for token in spellings)
    invented = len(spellings.keys() - in_files)
    return SentinelFacts(
        sentinel_count=len(ids) if ids or order == "none" else None,
        sentinel_order=order,
        sentinel_list_order=_list_order(listed),
        sentinel_0_id=ids.get(0),
        sentinel_first_id=min(known.values()) if has_ids else None,
        sentinel_last_id=last_id,
        sentinel_id_source=_id_source(predicted) if has_ids else None,
        piece_sentinel_count=piece_count,
        bare_sentinel_count=len(spellings) - piece_count,
        invented_sentinel_count=invented if layout.base or not invented else None,
        tokens_after_sentinels=None if last_id is None else _count_after(predicted, last_id),
    )


def _order(ids: dict[int, int]) -> str:
    if len(ids) == 1:
        return "single"
    steps = {after - before for before, after in pairwise(ids[number] for number in sorted(ids))}
    return "reversed" if steps == {-1} else "ascending" if steps == {1} else "irregular"


def _list_order(numbers: list[int]) -> str:
    if len(numbers) < 2:
        return "single" if numbers else "none"
    if numbers == sorted(numbers):
        return "ascending"
    return "reversed" if numbers == sorted(numbers, reverse=True) else "irregular"


def _absence_is_known(predicted: PredictedLoads) -> bool:
    """Sentinels can hide in a vocabulary, as mT5's do, so finding none in the small files is not enough."""
    parsed = predicted.parsed
    if predicted.layout.base is not None:
        return True
    if not (parsed.written or parsed.config.values or parsed.token_map.values) or parsed.is_damaged(
        names.TOKENIZER_CONFIG
    ):
        return False
    if predicted.family != "t5":
        return not (parsed.tokenizer_json and any(map(SENTINEL.fullmatch, parsed.tokenizer_json.last_pieces)))
    has_vocabulary = not parsed.present.isdisjoint(names.VOCABULARY_FILES)
    # With no vocabulary to look in, a config that numbers tokens of its own is taken as a full inventory.
    has_own_tokens = {token.content for token in parsed.config.decoder or []} - _T5_CORE
    return bool(has_own_tokens) and not has_vocabulary and predicted.variant not in ("mt5", "unknown")


def _id_source(predicted: PredictedLoads) -> str:
    layout = predicted.layout
    spellings = layout.sentinels
    first = sentinel_name(0) if sentinel_name(0) in spellings else min(spellings)
    if layout.base_file and layout.base and first in layout.base.ids:
        return layout.base_file
    # Where only its ends were read, the size of the vocabulary shows which sentinels are its pieces.
    if layout.base is None and (spellings[first] or 0) < (layout.base_size or 0):
        return names.TOKENIZER_JSON
    if first in predicted.parsed.written:
        return predicted.parsed.written[first][1]
    return "byte vocabulary" if predicted.loader.is_byt5 else "appended at load"


def _count_after(predicted: PredictedLoads, last_id: int) -> int:
    return sum(token_id is not None and token_id > last_id for token_id in predicted.layout.added.values())
