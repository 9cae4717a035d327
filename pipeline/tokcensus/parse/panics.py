"""Calls into the `tokenizers` library with what a stranger's files say."""

from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


def unless_it_fails(call: Callable[[], Result]) -> Result | None:
    try:
        return call()
    except BaseException as error:
        # It raises a bare Exception, or a panic whose class cannot be imported.
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            return None
        raise
