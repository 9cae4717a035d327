"""Runs jobs side by side."""

import asyncio
from collections.abc import Awaitable, Iterable
from typing import TypeVar
from weakref import WeakValueDictionary

Result = TypeVar("Result")


class Locks:
    """A lock for each key, kept only while it is in use."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def __getitem__(self, key: str) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())


async def all_of(jobs: Iterable[Awaitable[Result]]) -> list[Result]:
    """Like gather, but the first error cancels the rest and comes out as itself."""
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        return await asyncio.gather(*tasks)
    except BaseException:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        raise
