"""Counts the requests sent to one bucket, and how far the Hub's own counter fell meanwhile."""

import time
from dataclasses import dataclass

from tokcensus.hub.pacing import Quota


@dataclass
class _Window:
    resets_at: float
    most_left: int
    least_left: int

    @property
    def units(self) -> int:
        return self.most_left - self.least_left + 1  # the first reply had already paid for itself


class Meter:
    """Units are read from the replies, not inferred from the requests, so they show what a hop costs."""

    def __init__(self) -> None:
        self.requests = 0
        self.units: int | None = None  # None until the endpoint reports a quota
        self._windows: list[_Window] = []

    def note(self, quota: Quota) -> None:
        resets_at, left = time.monotonic() + quota.reset_seconds, quota.remaining
        # A slow reply may belong to the window before the current one.
        for window in self._windows:
            if abs(window.resets_at - resets_at) < quota.window_seconds / 2:
                before = window.units
                window.most_left, window.least_left = (
                    max(window.most_left, left),
                    min(window.least_left, left),
                )
                break
        else:
            before, window = 0, _Window(resets_at, left, left)
            self._windows = [window, *self._windows[:1]]
        self.units = (self.units or 0) + window.units - before
