"""Names the parts of the pipeline that explain a difference, and says what changed in them."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tokcensus.escaping import shortened
from tokcensus.verify.held import Held, Result, Trial, ask

_PART_NAMES = {
    "pre_tokenizer": "pre-tokenizer",
    "post_processor": "post-processor",
    "added_tokens": "added tokens",
}
_SEQUENCE_KEYS = ("normalizers", "pretokenizers", "processors", "decoders")
# Both ids of each token whose id differs.
Moved = Mapping[str, tuple[int | None, int | None]]


class Mismatch(NamedTuple):
    trial: Trial
    before: Result
    after: Result


class Cause(NamedTuple):
    parts: str
    detail: str


async def explain(
    before: Held, after: Held, mismatches: Sequence[Mismatch], moved: Moved, folder: str
) -> list[Cause]:
    calls = {index: call for index, found in enumerate(mismatches) if (call := _pipeline_call(found))}
    swapped: dict[int, list[str]] = {}
    steps: dict[str, str] = {}
    if (
        calls
        and await before.save_pipeline(f"{folder}/before.json")
        and await after.save_pipeline(f"{folder}/after.json")
    ):
        reply = await ask(after.worker, "swap", folder, calls=list(calls.values()))
        swapped = dict(zip(calls, reply["causes"], strict=True))
        steps = {part: _step_change(*sides) for part, sides in reply["steps"].items()}

    old, new = before.about.flags, after.about.flags
    odd = {token for token in old.keys() | new.keys() if old.get(token) != new.get(token)} | moved.keys()
    causes = []
    for index, mismatch in enumerate(mismatches):
        token = _token_met(mismatch, odd)
        if parts := swapped.get(index):
            added = token_cause(before, after, token, moved).detail if token else "other tokens"
            details = (steps.get(part, added) for part in parts)
            causes.append(Cause(", ".join(_PART_NAMES.get(part, part) for part in parts), "; ".join(details)))
        elif (
            mismatch.trial.aspect == "chat" and before.about.chat_template_id != after.about.chat_template_id
        ):
            causes.append(Cause("chat template", "another template is loaded"))
        elif index not in swapped and token and _is_due_to(mismatch, token, moved):
            causes.append(token_cause(before, after, token, moved))
        else:
            causes.append(Cause("class", _class_change(before, after, mismatch)))
    return causes


def token_cause(before: Held, after: Held, token: str, moved: Moved) -> Cause:
    flags = [side.about.flags.get(token) for side in (before, after)]
    if token in moved:
        old, new = ("absent" if token_id is None else f"id {token_id}" for token_id in moved[token])
    else:
        old, new = ("not added" if held is None else "+".join(held) or "no flags" for held in flags)
    return Cause(
        "model" if flags == [None, None] else "added tokens", f"{shortened(token, 40)} {old} → {new}"
    )


def _pipeline_call(mismatch: Mismatch) -> tuple[Any, ...] | None:
    """The same call for a bare pipeline, or None if only a class can answer it."""
    trial, old, new = mismatch
    if trial.aspect == "chat":
        return ("bare", old.text) if old.text == new.text else None
    if trial.aspect == "special tokens":
        return None
    if trial.aspect != "decoding" and old.ids == new.ids:
        return ("typed", *trial.call[1:]) if old.types and new.types else None
    return trial.call


def _token_met(mismatch: Mismatch, odd: set[str]) -> str | None:
    """A token of the result, or of the text, whose id or flags differ."""
    trial, old, new = mismatch
    met = [token for token in (*(old.tokens or ()), *(new.tokens or ())) if token in odd]
    return max(
        met or (token for token in odd if token in trial.text), key=lambda t: (len(t), t), default=None
    )


def _is_due_to(mismatch: Mismatch, token: str, moved: Moved) -> bool:
    """With no pipeline to experiment on: whether that token accounts for the difference."""
    trial, old, new = mismatch
    if old.tokens == new.tokens and trial.aspect != "decoding":
        return token in moved and old.ids != new.ids
    return trial.aspect != "special tokens" and len(token) > 1 and token in trial.text


def _class_change(before: Held, after: Held, mismatch: Mismatch) -> str:
    old, new = before.about, after.about
    if mismatch.before.ids == mismatch.after.ids and bool(mismatch.before.types) != bool(
        mismatch.after.types
    ):
        return f"token_type_ids are {'now' if mismatch.after.types else 'no longer'} returned"
    is_same_class = old.loaded_class == new.loaded_class
    keys = old.settings.keys() | new.settings.keys() if is_same_class else old.settings.keys() & new.settings
    switches = [
        f"{key} {_brief(old.settings.get(key))} → {_brief(new.settings.get(key))}"
        for key in sorted(keys)
        if bool(old.settings.get(key)) != bool(new.settings.get(key))
    ]
    if is_same_class:
        return f"{old.loaded_class}: {', '.join(switches[:3]) or 'its code'}"
    return ", ".join([f"{old.loaded_class} → {new.loaded_class}", *switches[:3]])


def _step_change(before: Any, after: Any) -> str:
    old, new = _steps(before), _steps(after)
    if [step.get("type") for step in old] != [step.get("type") for step in new]:
        return " → ".join(" + ".join(str(step.get("type")) for step in side) or "none" for side in (old, new))
    changes = [
        f"{first.get('type')} {key} {_change(first.get(key), second.get(key))}"
        for first, second in zip(old, new, strict=True)
        for key in first | second
        if first.get(key) != second.get(key)
    ]
    return ", ".join(changes[:3]) or "the same steps, nested otherwise"


def _change(old: object, new: object) -> str:
    return "differs" if _brief(old) == _brief(new) else f"{_brief(old)} → {_brief(new)}"


def _steps(step: Any) -> list[dict[str, Any]]:
    if not step:
        return []
    inner = next((step[key] for key in _SEQUENCE_KEYS if key in step), None)
    return [step] if inner is None else [leaf for member in inner for leaf in _steps(member)]


def _brief(value: Any) -> str:
    if isinstance(value, list) and value and all(isinstance(piece, dict) for piece in value):
        # A template, whose pieces are such as {"Sequence": {"id": "A", "type_id": 0}}.
        pieces = (inner for piece in value for inner in piece.values())
        value = " ".join(f"{p['id']}:{p['type_id']}".removesuffix(":0") for p in pieces)
    elif isinstance(value, dict) and all(
        isinstance(entry, dict) and "ids" in entry for entry in value.values()
    ):
        value = {token: entry["ids"] for token, entry in sorted(value.items())}
    return shortened(json.dumps(value, ensure_ascii=False), 60)
