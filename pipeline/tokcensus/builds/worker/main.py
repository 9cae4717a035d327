"""Confines its own process, then answers questions on folders in JSON lines."""

from __future__ import annotations

import gc
import json
import os
import runpy
import sys
from pathlib import Path
from typing import Any


def _script(name: str, shared: dict[str, Any]) -> dict[str, Any]:
    return runpy.run_path(str(Path(__file__).with_name(f"{name}.py")), shared)


def main() -> None:
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # whatever a library prints must not mix with the replies
    options, confining = json.loads(sys.argv[1]), _script("confining", {})
    confining["limit_process"](options["parent_id"], options["memory_bytes"])
    if options["bytecode"]:
        _script("bytecode", {})["share_bytecode"](Path(options["bytecode"]), sys.prefix)
    gc.disable()  # importing makes many objects, and little garbage
    try:
        import transformers

        transformers.AutoTokenizer  # noqa: B018 - the import is lazy
    except BaseException as error:
        replies.write(
            json.dumps({"error": " ".join(f"{type(error).__name__}: {error}".split())[:300]}) + "\n"
        )
        return
    gc.freeze()  # else each vocabulary that is read sets off collections that walk all of transformers
    gc.set_threshold(100_000)
    gc.enable()
    answers: dict[str, Any] = {}
    shared: dict[str, Any] = {"HELD": {}}  # the loaded tokenizers, by their form
    for name in ("loading", "hashing", "configs", "traits", "swapping", "probing"):
        answers |= _script(name, shared | {"EARLIER": answers})["ANSWERS"]
    # Only now, so that the import above could write its bytecode. No stranger's file has been read yet.
    confining["restrict_access"](options["landlock"], options["bytecode"])
    replies.write("{}\n")
    for line in sys.stdin:
        question, subject, arguments = json.loads(line)
        replies.write(json.dumps(answers[question](transformers, subject, **arguments), default=str) + "\n")


if __name__ == "__main__":
    main()
