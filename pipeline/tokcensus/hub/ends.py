"""Decides how much of a tokenizer.json to read: a head that holds all but the vocabulary, and a tail."""

from collections.abc import Awaitable, Callable

from tokcensus.files.json_head import HEAD_BYTES, TAIL_BYTES, leading_members, model_opening
from tokcensus.parse.steps import PARTS

# So that one more request passes the 310 KiB table of a SentencePiece normalizer.
_GROWTH = 11

RangeReader = Callable[[int, int], Awaitable[bytes]]


async def read_ends(head: bytes, size: int, read: RangeReader) -> tuple[bytes, bytes | None]:
    """Head and tail, or the whole file and None where the ends would not do."""
    while len(head) + TAIL_BYTES < size:
        if model_opening(head) is not None:
            if not leading_members(head).keys() >= {"added_tokens", *PARTS}:
                break  # its keys are in another order
            tail = await read(size - TAIL_BYTES, size)
            if tail.rstrip().endswith(b"}"):
                return head, tail
            break  # only the whole file's hash can tell damage in the repo from damage on the way
        if b'"added_tokens"' not in head:
            break
        head += await read(len(head), min(len(head) * _GROWTH, size))
    return head + (await read(len(head), size) if len(head) < size else b""), None


async def cut_ends(data: bytes) -> tuple[bytes, bytes | None]:
    """The same ends from a body already at hand, so that the facts never depend on how a file arrived."""

    async def read(start: int, stop: int) -> bytes:
        return data[start:stop]

    return await read_ends(data[:HEAD_BYTES], len(data), read)
