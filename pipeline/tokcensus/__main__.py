"""The entry point. It loads the commands only once it is ready for Ctrl-C."""

import os
import signal
import sys
import threading
import types

# asyncio cancels their tasks in good order, but only if it finds Python's own handler.
_LOADING_COMMANDS = ("check", "verify", "fix", "compare", "lock")
_ASYNC_COMMANDS = ("crawl", "periodic", *_LOADING_COMMANDS)


def main() -> None:
    try:
        _handle_interrupts(_interrupt_between_imports)
        sys.unraisablehook = _report_unraisable
        from tokcensus import cli

        command = sys.argv[1] if len(sys.argv) > 1 else None
        if command in _ASYNC_COMMANDS:
            _handle_interrupts(signal.default_int_handler)
        if command in _LOADING_COMMANDS:
            signal.signal(signal.SIGTERM, _end_as_on_ctrl_c)
        cli.main()
    except BaseException as error:
        if _is_interrupt(error):
            sys.exit(130)
        raise
    finally:
        _handle_interrupts(signal.SIG_DFL)  # nothing is left to catch one during shutdown


def _end_as_on_ctrl_c(_: int, frame: types.FrameType | None) -> None:
    """So that the scratch folders, which hold copies of the models' files, are removed."""
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    handler = signal.getsignal(signal.SIGINT)
    if callable(handler):
        handler(signal.SIGINT, frame)
    else:
        signal.raise_signal(signal.SIGTERM)


def _handle_interrupts(handler: "signal._HANDLER") -> None:
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:  # as in a background job
        signal.signal(signal.SIGINT, handler)


def _interrupt_between_imports(number: int, frame: types.FrameType | None) -> None:
    """An import may swallow a KeyboardInterrupt, and DuckDB's aborts on one, so the signal is put off."""
    while frame is not None and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    if frame is None:
        raise KeyboardInterrupt
    _interrupt_again()


def _report_unraisable(event: "sys.UnraisableHookArgs") -> None:
    """A Ctrl-C that lands in a finalizer or a callback would be printed and then lost."""
    if isinstance(event.exc_value, KeyboardInterrupt):
        _interrupt_again()
    else:
        sys.__unraisablehook__(event)


def _interrupt_again() -> None:
    timer = threading.Timer(0.02, os.kill, (os.getpid(), signal.SIGINT))
    timer.daemon = True
    timer.start()


def _is_interrupt(error: BaseException | None) -> bool:
    """DuckDB raises a RuntimeError in place of a KeyboardInterrupt, and other libraries wrap it."""
    if error is None:
        return False
    is_duckdbs = isinstance(error, RuntimeError) and str(error) == "Query interrupted"
    return isinstance(error, KeyboardInterrupt) or is_duckdbs or _is_interrupt(error.__context__)


if __name__ == "__main__":
    main()
