"""Limits its own process, then answers questions on folders in JSON lines."""

import contextlib
import gc
import json
import os
import runpy
import socket
import sys
from pathlib import Path
from typing import Any, NoReturn


def _refuse_network(*_: object, **__: object) -> NoReturn:
    raise OSError("the network is off during verification")


def main() -> None:
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # whatever a library prints must not mix with the replies
    socket.socket.connect = _refuse_network  # type: ignore[method-assign]
    with contextlib.suppress(ImportError, ValueError, OSError):  # Windows and macOS have no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (int(sys.argv[1]), int(sys.argv[1])))
    try:
        import transformers

        transformers.AutoTokenizer  # noqa: B018 - the import is lazy
    except BaseException as error:
        replies.write(
            json.dumps({"error": " ".join(f"{type(error).__name__}: {error}".split())[:300]}) + "\n"
        )
        return
    replies.write("{}\n")
    gc.freeze()  # else each vocabulary that is read sets off collections that walk all of transformers
    gc.set_threshold(100_000)
    answers: dict[str, Any] = {}
    shared: dict[str, Any] = {"HELD": {}}  # the loaded tokenizers, by their form
    for script in ("loading.py", "traits.py", "swapping.py", "probing.py", "fields.py"):
        answers |= runpy.run_path(str(Path(__file__).with_name(script)), shared)["ANSWERS"]
    for line in sys.stdin:
        question, subject, arguments = json.loads(line)
        replies.write(json.dumps(answers[question](transformers, subject, **arguments), default=str) + "\n")


if __name__ == "__main__":
    main()
