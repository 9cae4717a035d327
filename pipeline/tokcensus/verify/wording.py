"""The wording of the result of `verify` that the terminal and the Markdown comment share."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tokcensus.comparison.results import Difference
from tokcensus.comparison.texts import USER_TEXTS
from tokcensus.escaping import shortened
from tokcensus.report.formats import location
from tokcensus.verify.result import OwnTexts, Totals, VerifiedTokenizer, VerifyResult

WIDTH = 200


class Group(NamedTuple):
    """A row of `causes` with its tokenizers, the most downloaded first."""

    totals: Totals
    tokenizers: list[VerifiedTokenizer]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def weights(row: Totals, *, is_from_hub: bool) -> str:
    """Counts as words. Local folders have neither owners nor downloads."""
    if not is_from_hub:
        return counted(row.tokenizers, "tokenizer")
    parts = [counted(row.repos, "repo"), counted(row.owners, "owner")]
    return ", ".join(parts + ([] if row.downloads is None else [counted(row.downloads, "download")]))


def name_of(row: VerifiedTokenizer) -> str:
    return location(row.repo_id, row.subfolder) + " (private)" * bool(row.is_private)


def changed_texts(own: OwnTexts | None) -> str:
    """Empty if the user gave no texts, or they could not be compared."""
    if own is None or own.changed is None:
        return ""
    return f"{own.changed:,} of {counted(own.total, 'text')} change{'s' * (own.total == 1)}"


def what_was_compared(result: VerifyResult) -> str:
    compared = result.compared
    if not compared.aspects:
        return "No tokenizer is known to work on both sides, so no ids were compared."
    yours = f", {compared.your_texts:,} of yours" if compared.your_texts else ""
    return (
        f"Compared {', '.join(compared.aspects)} on {compared.built_in_texts} built-in texts{yours} "
        "and each tokenizer's own added tokens."
    )


def what_was_not_compared(result: VerifyResult) -> str:
    """Says how much was not compared; empty if all was."""
    sentences, under = [], " under one build or more" * has_timeline(result)
    if count := result.unchecked:
        sentences.append(f"Not compared{under}: {count:,} of {counted(len(result.tokenizers), 'tokenizer')}.")
    if labels := [build.transformers for build in result.unavailable_builds]:
        sentences.append(f"Could not be used: transformers {', '.join(labels)}.")
    if reason := result.incomplete_reason:
        sentences.append(
            f"The crawl is incomplete: {shortened(reason, WIDTH)}. What it missed may have changed."
        )
    return " ".join(sentences)


def what_fails_the_gate(result: VerifyResult) -> str:
    """Empty if no tokenizer changes or breaks under any build."""
    changes = (
        [span for span in row.timeline if span.verdict in ("changed", "broken")] for row in result.tokenizers
    )
    if not (failing := list(filter(None, changes))):
        return ""
    total = counted(len(result.tokenizers), "tokenizer")
    sentence = f"--fail-on-change: {len(failing):,} of {total} changed or broke."
    if by_ties := sum(all(span.is_safe for span in spans) for spans in failing):
        sentence += f" Ties count as a change here, and are the only change in {by_ties:,}."
    return sentence


def what_was_written(result: VerifyResult, path: Path) -> str:
    """Says what --changed-texts holds, so that an empty file does not read as no change at all."""
    counts = [row.own_texts and row.own_texts.changed for row in result.tokenizers]
    lines = counted(sum(count or 0 for count in counts), "line")
    sentence = f"Wrote {lines} to {path}, for the texts whose ids change under {result.compared.after}."
    if uncompared := counts.count(None):
        sentence += f" It says nothing of {counted(uncompared, 'tokenizer')} that could not be compared."
    return sentence + " For another release, name that one last." * has_timeline(result)


def has_timeline(result: VerifyResult) -> bool:
    """Whether there is more to show than one pair of builds."""
    return len(result.compared.builds) > 2


def what_was_left_out(result: VerifyResult) -> str:
    left = result.left_out
    extent = f"{counted(left.variants, 'variant')} in {counted(left.repos, 'repo')}"
    return f"--cover left out {extent}." if left.variants else ""


def which_libraries(result: VerifyResult) -> str:
    if result.compared.after in (build.transformers for build in result.unavailable_builds):
        return ""
    before, after = (
        result.compared.before_tokenizers or "absent",
        result.compared.after_tokenizers or "absent",
    )
    return f"The tokenizers library {f'is {after}' if before == after else f'goes from {before} to {after}'}."


def main_differences(differences: Sequence[Difference]) -> list[Difference]:
    """Picks one difference for each aspect, and one for the user's own texts."""
    shown: dict[object, Difference] = {}
    for found in differences:
        shown.setdefault((found.aspect, USER_TEXTS in found.kinds), found)
    return list(shown.values())


def example(difference: Difference) -> list[str]:
    """Three lines: the text, and what came of it before and after."""
    old: Sequence[object] = difference.before
    new: Sequence[object] = difference.after
    if old == new:  # the tokens are the same, and their ids differ
        old, new = difference.before_ids or (), difference.after_ids or ()
    start = next((at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), None)
    # A long result is shown from just before the place where the two part.
    lead, whole = (20, 120) if isinstance(old, str) else (3, 16)
    skipped = max((min(len(old), len(new)) if start is None else start) - lead, 0)
    skipped = skipped if max(len(old), len(new)) > whole else 0
    shown = (("…" if skipped else "") + _quoted(side[skipped:]) for side in (old, new))
    return [f"text    {_quoted(difference.text)}", *map("{}  {}".format, ("before", "after "), shown)]


def groups(result: VerifyResult, verdict: str) -> list[Group]:
    members = defaultdict(list)
    for row in result.tokenizers:
        if row.verdict == verdict:
            members[row.cause].append(row)
    return [Group(row, members[row.cause]) for row in result.causes if row.verdict == verdict]


def _quoted(value: object) -> str:
    return shortened(json.dumps(value, ensure_ascii=False), WIDTH)
