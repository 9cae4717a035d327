"""The wording of the result of `verify` that the terminal and the Markdown comment share."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from tokcensus.comparison.wording import WIDTH
from tokcensus.escaping import shortened
from tokcensus.report.formats import counted, location
from tokcensus.verify.result import OwnTexts, Totals, VerifiedTokenizer, VerifyResult


class Group(NamedTuple):
    """A row of `causes` with its tokenizers, the most downloaded first."""

    totals: Totals
    tokenizers: list[VerifiedTokenizer]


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


def groups(result: VerifyResult, verdict: str) -> list[Group]:
    members = defaultdict(list)
    for row in result.tokenizers:
        if row.verdict == verdict:
            members[row.cause].append(row)
    return [Group(row, members[row.cause]) for row in result.causes if row.verdict == verdict]
