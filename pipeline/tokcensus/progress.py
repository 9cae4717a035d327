"""Says on stderr how far a long job has come: in one line on a terminal, and now and then in a log."""

import shutil
import sys
import time
from typing import Self

_LOG_SECONDS = 10


class Progress:
    def __init__(self, *, is_long: bool = False) -> None:
        """Unless the job `is_long`, a log gets no line in its first seconds."""
        self._next_line_at = time.monotonic() + (0 if is_long else _LOG_SECONDS)
        self._is_terminal = sys.stderr.isatty()

    def show(self, line: str) -> None:
        if self._is_terminal:
            self._overwrite(line[: shutil.get_terminal_size().columns - 1])
        elif time.monotonic() >= self._next_line_at:
            print(line, file=sys.stderr, flush=True)
            self._next_line_at = time.monotonic() + _LOG_SECONDS

    def clear(self) -> None:
        if self._is_terminal:
            self._overwrite("")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def _overwrite(self, line: str) -> None:
        print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)
