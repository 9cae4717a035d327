"""Names the parts of the pipeline that explain a difference, and says what changed in them."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tokcensus.comparison.loaded import LoadedTokenizer, Result, Trial, ask
from tokcensus.comparison.results import TIE
from tokcensus.escaping import shortened
from tokcensus.files.names import TOKENIZER_JSON
from tokcensus.parse.values import Evidence
from tokcensus.tasks import all_of

_PART_NAMES = {
    "pre_tokenizer": "pre-tokenizer",
    "post_processor": "post-processor",
    "added_tokens": "added tokens",
    TIE: "model's rounding",
    "library": "tokenizers library",
    "chat_template": "chat template",
}
_ROUNDING = (
    "the Unigram scores differ in their last digits only, which settles a tie between splits otherwise"
)
_SEQUENCE_KEYS = ("normalizers", "pretokenizers", "processors", "decoders")
# Both ids of each token whose id differs.
Moved = Mapping[str, tuple[int | None, int | None]]
# What to ask of a bare pipeline, by the index of a mismatch.
Calls = Mapping[int, tuple[Any, ...]]


class Mismatch(NamedTuple):
    trial: Trial
    before: Result
    after: Result


class Cause(NamedTuple):
    # Keys of tokenizer.json, or `scores`, `library`, `chat_template` or `class`.
    parts: tuple[str, ...]
    detail: str
    evidence: tuple[Evidence, ...] = ()

    @property
    def name(self) -> str:
        return ", ".join(map(part_name, self.parts))


def part_name(part: str) -> str:
    return _PART_NAMES.get(part, part)


async def explain(
    before: LoadedTokenizer, after: LoadedTokenizer, mismatches: Sequence[Mismatch], moved: Moved, folder: str
) -> list[Cause]:
    calls = {index: call for index, found in enumerate(mismatches) if (call := _pipeline_call(found))}
    swapped, steps = await _swap(before, after, calls, folder)
    unexplained = {index: calls[index] for index, parts in swapped.items() if not parts}
    by_library = await _library_causes(before, after, unexplained, folder)

    old, new = before.about.flags, after.about.flags
    added = old.keys() | new.keys()
    odd = {token for token in added if old.get(token) != new.get(token)} | moved.keys()
    causes = []
    for index, mismatch in enumerate(mismatches):
        if parts := swapped.get(index):
            token = _token_met(mismatch, odd & added)
            of_token = token_cause(before, after, token, moved) if token else Cause((), "other tokens")
            each = [steps.get(part, of_token) for part in parts]
            evidence = tuple(seen for cause in each for seen in cause.evidence)
            causes.append(Cause(tuple(parts), "; ".join(cause.detail for cause in each), evidence))
        elif index in by_library:
            causes.append(by_library[index])
        elif (
            mismatch.trial.aspect == "chat" and before.about.chat_template_id != after.about.chat_template_id
        ):
            causes.append(Cause(("chat_template",), "another template is loaded"))
        elif (
            index not in swapped
            and (token := _token_met(mismatch, odd))
            and _is_due_to(mismatch, token, moved)
        ):
            causes.append(token_cause(before, after, token, moved))
        else:
            causes.append(Cause(("class",), await _class_change(before, after, mismatch)))
    return causes


async def _swap(
    before: LoadedTokenizer, after: LoadedTokenizer, calls: Calls, folder: str
) -> tuple[dict[int, list[str]], dict[str, Cause]]:
    """The parts behind each call's difference, and what changed in each. Empty for a class in Python."""
    if not calls:
        return {}, {}
    saving = before.save_pipeline(f"{folder}/before.json"), after.save_pipeline(f"{folder}/after.json")
    if not all([await job for job in saving] if before.worker is after.worker else await all_of(saving)):
        return {}, {}
    reply = await ask(after.worker, "swap", folder, calls=list(calls.values()))
    steps = {part: step_cause(part, *sides) for part, sides in reply["steps"].items()}
    return dict(zip(calls, reply["causes"], strict=True)), steps | {TIE: Cause((TIE,), _ROUNDING)}


async def _library_causes(
    before: LoadedTokenizer, after: LoadedTokenizer, calls: Calls, folder: str
) -> dict[int, Cause]:
    """Blames `tokenizers` for the calls that one pipeline answers otherwise under each build."""
    if not calls or before.about.library == after.about.library:
        return {}
    old, new = [
        (await ask(side.worker, "replay", folder, calls=list(calls.values())))["results"]
        for side in (before, after)
    ]
    if old is None or new is None:
        return {}
    cause = Cause(("library",), f"{before.about.library} → {after.about.library}")
    return {index: cause for index, first, second in zip(calls, old, new, strict=True) if first != second}


def token_cause(before: LoadedTokenizer, after: LoadedTokenizer, token: str, moved: Moved) -> Cause:
    flags = [side.about.flags.get(token) for side in (before, after)]
    part, shown = "model" if flags == [None, None] else "added_tokens", shortened(token, 40)
    if token in moved:
        old, new = ("absent" if token_id is None else f"id {token_id}" for token_id in moved[token])
        if old == "absent":
            change = f"is new, with {new}"
        else:
            change = f"had {old}, and is gone" if new == "absent" else f"moves from {old} to {new}"
    else:
        old, new = map(flag_words, flags)
        change = f"keeps its id, and goes from {old} to {new}"
    return Cause((part,), f"{shown} {change}", (Evidence(TOKENIZER_JSON, shown, new, old),))


def flag_words(flags: Sequence[str] | None) -> str:
    return "an ordinary piece" if flags is None else f"an added token ({', '.join(flags) or 'no flags'})"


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
    """Picks the `odd` token that best explains a mismatch: one in both its text and its result."""
    trial, old, new = mismatch
    given = odd.intersection([*(old.tokens or ()), *(new.tokens or ())])
    written = {token for token in odd if token in trial.text}
    decoded = {token for token in odd if (token in (old.text or "")) != (token in (new.text or ""))}
    return max(given & written or given or decoded or written, key=lambda t: (len(t), t), default=None)


def _is_due_to(mismatch: Mismatch, token: str, moved: Moved) -> bool:
    """Whether that token explains the difference, for a class with no pipeline to experiment on."""
    trial, old, new = mismatch
    if old.tokens == new.tokens and trial.aspect != "decoding":
        return token in moved and old.ids != new.ids
    return trial.aspect != "special tokens" and len(token) > 1 and token in trial.text


async def _class_change(before: LoadedTokenizer, after: LoadedTokenizer, mismatch: Mismatch) -> str:
    """Describes a difference that comes from the class's own code and not from its pipeline."""
    trial, first, second = mismatch
    old, new = before.about, after.about
    names = " → ".join(dict.fromkeys(str(side.loaded_class) for side in (old, new)))
    if trial.aspect == "special tokens":
        return f"{names}: another {trial.text}"
    if trial.aspect == "decoding":
        untidied = [trial._replace(call=(*trial.call[:-1], True))]
        if await before.run(untidied) == await after.run(untidied):
            return f"{names}: clean_up_tokenization_spaces has another effect"
    elif first.ids == second.ids and bool(first.types) != bool(second.types):
        return f"{names}: token_type_ids are {'now' if second.types else 'no longer'} returned"
    # These are hints only: a class may have read a setting once, so setting it back would prove nothing.
    switches = [
        f"{key} {_brief(old.settings[key])} → {_brief(new.settings[key])}"
        for key in sorted(old.settings.keys() & new.settings)
        if bool(old.settings[key]) != bool(new.settings[key])
    ]
    return f"{names}: its own code" + (f"; it also has {', '.join(switches[:3])}" if switches else "")


def step_cause(part: str, before: Any, after: Any) -> Cause:
    old, new = _steps(before), _steps(after)
    types = [" + ".join(str(step.get("type")) for step in side) or "none" for side in (old, new)]
    by_type = (Evidence(TOKENIZER_JSON, part, types[1], types[0]),)
    if types[0] != types[1]:
        return Cause((part,), " → ".join(types), by_type)
    changes = [
        (first.get("type"), key, first.get(key), second.get(key))
        for first, second in zip(old, new, strict=True)
        for key in first | second
        if first.get(key) != second.get(key)
    ][:3]
    detail = ", ".join(f"{step} {key} {_change(*values)}" for step, key, *values in changes)
    evidence = tuple(
        Evidence(TOKENIZER_JSON, f"{part}.{key}", _brief(second), _brief(first))
        for _, key, first, second in changes
    )
    return Cause((part,), detail or "the same steps, nested otherwise", evidence or by_type)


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
