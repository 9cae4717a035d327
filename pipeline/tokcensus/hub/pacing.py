"""One limiter for each quota bucket, steered by the Hub's RateLimit headers."""

import asyncio
import contextlib
import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass

_HEADROOM_SHARE = 0.01
_PROBE_PATIENCE = 1.0
_LONGEST_WAIT = 3600
_USUAL_WINDOW = 300
# As in `"api";r=0;t=55`. huggingface_hub reads these only from 1.2 on, which transformers 4 rules out.
_PARAMETER = re.compile(r";\s*([a-z])\s*=\s*(\d{1,18})", re.ASCII)


@dataclass(frozen=True)
class Quota:
    remaining: int
    reset_seconds: int
    limit: int | None
    window_seconds: int


def is_cached(headers: Mapping[str, str]) -> bool:
    return "age" in headers or headers.get("x-cache", "").lower().startswith("hit")


def read_quota(headers: Mapping[str, str]) -> Quota | None:
    """None also for a cached reply, which replays the counters of the day it was stored."""
    if "ratelimit" not in headers or is_cached(headers):
        return None
    left, policy = (_parameters(headers.get(name, "")) for name in ("ratelimit", "ratelimit-policy"))
    if not left.keys() >= {"r", "t"}:
        return None
    return Quota(left["r"], min(left["t"], _LONGEST_WAIT), policy.get("q"), policy.get("w") or _USUAL_WINDOW)


def _parameters(header: str) -> dict[str, int]:
    """Of a header that lists several quotas, the first."""
    return {name: int(value) for name, value in reversed(_PARAMETER.findall(header))}


class Limiter:
    """Counts requests in flight against what the Hub last said was left.

    At the start of each window it lets one request through to ask, because others may share the quota.
    """

    def __init__(self) -> None:
        self.quota: Quota | None = None
        self.remaining: float | None = None  # None until this window's first reply
        self._reset_at = math.inf
        self._paused_until = 0.0
        self._next_probe_at = 0.0
        self._in_flight = 0
        self._window = 0
        self._changed = asyncio.Event()

    async def acquire(self) -> int:
        """Wait for a unit; the result goes back to `release`."""
        while (delay := self._delay()) > 0:
            self._changed.clear()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(delay):
                    await self._changed.wait()
        if self.remaining is None:
            self._next_probe_at = time.monotonic() + _PROBE_PATIENCE
        self._in_flight += 1
        return self._window

    def release(self, window: int, headers: Mapping[str, str] | None, *, is_error: bool = False) -> None:
        self._in_flight -= 1
        if window == self._window:
            self._next_probe_at = 0.0
            if headers is not None:
                self._learn(headers, is_error)
        self._changed.set()

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + min(seconds, _LONGEST_WAIT))

    def has_spare(self, reserved_share: float = 0, reserved_units: int = 0) -> bool:
        """Whether one more request fits into this window, besides what is reserved."""
        self._roll_window()
        if self.remaining is None or self.quota is None:
            return True
        reserved = reserved_share * (self.quota.limit or 0) + reserved_units + self._headroom
        return self.remaining - self._in_flight > reserved

    @property
    def may_have_reset(self) -> bool:
        """The Hub rounds the time to a reset up to whole seconds, so it may have come already."""
        return self._reset_at - time.monotonic() < 1

    @property
    def seconds_blocked(self) -> float:
        now = time.monotonic()
        is_spent = self.remaining is not None and self.remaining <= self._headroom
        return max(self._paused_until - now, self._reset_at - now if is_spent else 0.0, 0.0)

    @property
    def _headroom(self) -> int:
        limit = (self.quota.limit if self.quota else None) or 0
        return math.ceil(limit * _HEADROOM_SHARE) if limit > 10 else 0

    def _roll_window(self) -> None:
        if time.monotonic() >= self._reset_at:
            self.remaining, self._reset_at, self._next_probe_at = None, math.inf, 0.0
            self._window += 1

    def _delay(self) -> float:
        self._roll_window()
        now = time.monotonic()
        if now < self._paused_until:
            return self._paused_until - now
        if self.remaining is None:
            return self._next_probe_at - now
        return 0.0 if self.remaining - self._in_flight > self._headroom else max(self._reset_at - now, 0.001)

    def _learn(self, headers: Mapping[str, str], is_error: bool) -> None:
        quota = read_quota(headers)
        if quota is None:
            shows_no_quota = not is_error and (self.quota is None or not is_cached(headers))
            if self.remaining is None and shows_no_quota:
                self.remaining = math.inf
            return
        self.quota = quota
        # Replies overtake each other, so the lowest count and the earliest reset are the true ones.
        self.remaining = quota.remaining if self.remaining is None else min(self.remaining, quota.remaining)
        self._reset_at = min(self._reset_at, time.monotonic() + max(quota.reset_seconds, 1))
