"""Completes a tokenizer.json from its head and the sections that are already held."""

import contextlib
from collections.abc import Awaitable, Callable, Iterator
from itertools import islice
from typing import NamedTuple

from tokcensus.files.records import has_hash
from tokcensus.files.sections import MIN_CUT_BYTES, find_model, find_table
from tokcensus.tasks import Locks

HEAD_BYTES = 32 * 1024
# Enough for the steps that stand between a normalizer's table and the model.
_STEPS_BYTES = 8 * 1024
# Each try hashes the whole file.
_MOST_TRIES = 8


class PartialFile(NamedTuple):
    head: bytes
    size: int
    content_id: str
    # Downloads the bytes from a start to a stop.
    read: Callable[[int, int], Awaitable[bytes]]


class Joiner:
    def __init__(self, held_sections: Callable[[str], Iterator[bytes]]) -> None:
        self._held_sections = held_sections
        self._locks = Locks()

    async def complete(self, file: PartialFile, claims: contextlib.AsyncExitStack) -> bytes | None:
        """The whole file, or None if what the server sent does not have the file's hash.

        Other downloads of a section that this one fetches wait until `claims` is closed, which the caller
        does once it has stored the file.
        """
        data, size = file.head, file.size
        table_start, has_guessed_table = None, False
        while MIN_CUT_BYTES <= size > len(data) and not find_model(data, size):
            step = 3 * len(data)
            if table_start is None and (found := find_table(data)):
                table_start, hint = found
                if b'"' not in data[table_start:] and (table := await self._held_table(hint, claims)):
                    data, step, has_guessed_table = data[:table_start] + table, _STEPS_BYTES, True
            data = await _extended(file, data, len(data) + step)
        if len(data) < size and (found := find_model(data, size)):
            start, hint = found
            await claims.enter_async_context(self._locks[hint])
            for section in islice(self._held_sections(hint), _MOST_TRIES):
                if section.startswith(data[start:]) and has_hash(
                    whole := data[:start] + section, file.content_id
                ):
                    return whole
        if has_hash(data := await _extended(file, data, size), file.content_id):
            return data
        if has_guessed_table and has_hash(data := await _extended(file, file.head, size), file.content_id):
            return data
        return None

    async def _held_table(self, hint: str, claims: contextlib.AsyncExitStack) -> bytes | None:
        async with contextlib.AsyncExitStack() as claim:
            await claim.enter_async_context(self._locks[hint])
            if (table := next(self._held_sections(hint), None)) is None:
                claims.push_async_exit(claim.pop_all())
            return table


async def _extended(file: PartialFile, data: bytes, stop: int) -> bytes:
    stop = min(stop, file.size)
    return data + await file.read(len(data), stop) if len(data) < stop else data
