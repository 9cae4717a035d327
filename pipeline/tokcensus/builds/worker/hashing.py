"""Gives a few bytes for each of the user's texts, which may be too many to send their tokens back."""

from __future__ import annotations

import hashlib
import time
from typing import Any

_TEXTS_A_CALL = 16
_SECONDS_A_REPLY = 1
HELD: dict[str, Any] = globals().get("HELD", {})  # main.py gives all its scripts the same one
EARLIER: dict[str, Any] = globals().get("EARLIER", {})  # the answers of the scripts before this one


def hash_texts(_: Any, form: str, texts: list[str], is_bare: bool) -> dict[str, Any]:
    """For each text a hash of its ids, of those in any order, and of its token types and decodings.

    It may stop early, since the time limit is for each question.
    """
    deadline, hashes = time.monotonic() + _SECONDS_A_REPLY, []
    for start in range(0, len(texts), _TEXTS_A_CALL):
        encoded = _encoded(form, texts[start : start + _TEXTS_A_CALL])
        for result in encoded:
            ids, types = result.get("ids"), None if is_bare else result.get("types")
            calls = [["decode", ids, skips_special, is_bare] for skips_special in (False, True) if ids]
            decoded = [one.get("text") for one in _call(form, calls)]
            rest = types if any(types or ()) else None, decoded, not is_bare and "error" in result
            hashes += [_hash(ids), _hash(ids and sorted(ids, key=str)), _hash(rest)]
        if time.monotonic() > deadline:
            break
    return {"hashes": "".join(hashes)}


def _encoded(form: str, texts: list[str]) -> list[dict[str, Any]]:
    """A batch is quicker. If that fails, each text is tried alone."""
    try:
        batch = HELD[form](texts)
        types = batch.get("token_type_ids") or [None] * len(texts)
        # A class that takes the list for the words of one text gives numbers here, and not lists.
        return [{"ids": [*batch["input_ids"][at]], "types": types[at]} for at in range(len(texts))]
    except BaseException:
        return _call(form, [["encode", text] for text in texts])


def _call(form: str, calls: list[list[Any]]) -> list[dict[str, Any]]:
    if "results" not in (reply := EARLIER["call"](None, form, calls)):
        raise MemoryError
    return list(reply["results"])


def _hash(value: object) -> str:
    return hashlib.blake2b(ascii(value).encode(), digest_size=8).hexdigest()


ANSWERS = {"hash_texts": hash_texts}
