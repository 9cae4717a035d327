"""The result of `verify` in words: for a terminal, and as a comment on a pull request."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

from tokcensus.escaping import markdown_text, shortened, visible
from tokcensus.report.formats import location
from tokcensus.sql import Row
from tokcensus.verify.samples import USER_TEXTS

# The verdicts that a comment lists, with their headings.
_LISTED = {"broken": "Broke", "changed": "Changed", "fixed": "Fixed", "unknown": "Unknown"}
# With these, a comment stays far below GitHub's limit of 65,536 characters.
_MOST_CAUSES = 8
_MOST_REPOS = 5
_MOST_EXAMPLES = 3
_WIDTH = 200
# A folder named "1. model" would start a list of its own.
_LIST_NUMBER, _ESCAPED_NUMBER = re.compile(r"^(\d+)([.)] )"), r"\1\\\2"


class Group(NamedTuple):
    """A row of `causes` with its tokenizers, the most downloaded first."""

    totals: Row
    tokenizers: list[Row]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def weights(row: Row, *, is_from_hub: bool) -> str:
    """Local folders have neither owners nor downloads."""
    if not is_from_hub:
        return counted(row["tokenizers"], "tokenizer")
    parts = [counted(row["repos"], "repo"), counted(row["owners"], "owner")]
    return ", ".join(parts + ([] if row["downloads"] is None else [counted(row["downloads"], "download")]))


def name_of(row: Row) -> str:
    return f"{location(row)} (private)" if row.get("is_private") else location(row)


def what_was_compared(result: Row) -> str:
    compared = result["compared"]
    if not compared["aspects"]:
        return "No tokenizer works on both sides, so only loading was compared."
    yours = f", {compared['your_texts']:,} of yours" if compared["your_texts"] else ""
    return (
        f"Compared {', '.join(compared['aspects'])} on {compared['built_in_texts']} built-in texts{yours} "
        "and each tokenizer's own added tokens."
    )


def what_was_left_out(result: Row, escape: Callable[[str], str] = str) -> str:
    left, sentences = result["left_out"], []
    if left["variants"]:
        extent = f"{counted(left['variants'], 'variant')} in {counted(left['repos'], 'repo')}"
        sentences.append(f"--cover left out {extent}.")
    if reason := result["incomplete_reason"]:
        sentences.append(f"The crawl is incomplete: {escape(shortened(reason, _WIDTH))}.")
    for caveat, count in Counter(row["caveat"] for row in result["tokenizers"] if row["caveat"]).items():
        sentences.append(f"The verdict is in doubt for {counted(count, 'tokenizer')}: {caveat}.")
    return " ".join(sentences)


def main_differences(tokenizer: Row) -> list[Row]:
    """One for each aspect, and one for the user's own texts."""
    shown: dict[object, Row] = {}
    for found in tokenizer["differences"]:
        shown.setdefault((found["aspect"], USER_TEXTS in found["kinds"]), found)
    return list(shown.values())


def example(difference: Row) -> list[str]:
    """Three lines: the text, and what came of it before and after."""
    has_same_tokens = difference["before"] == difference["after"]
    old, new = (difference[f"{side}_ids" if has_same_tokens else side] for side in ("before", "after"))
    start = next((at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), None)
    # A long result is shown from just before the place where the two part.
    lead, whole = (20, 120) if isinstance(old, str) else (3, 16)
    skipped = max((min(len(old), len(new)) if start is None else start) - lead, 0)
    skipped = skipped if max(len(old), len(new)) > whole else 0
    shown = (("…" if skipped else "") + _quoted(side[skipped:]) for side in (old, new))
    return [f"text    {_quoted(difference['text'])}", *map("{}  {}".format, ("before", "after "), shown)]


def groups(result: Row, verdict: str) -> list[Group]:
    members = defaultdict(list)
    for row in result["tokenizers"]:
        if row["verdict"] == verdict:
            members[row["cause"]].append(row)
    return [Group(row, members[row["cause"]]) for row in result["causes"] if row["verdict"] == verdict]


def markdown_comment(result: Row, *, is_from_hub: bool) -> str:
    totals = {row["verdict"]: row for row in result["verdicts"]}
    ends = " → ".join(markdown_text(result["compared"][end]) for end in ("before", "after"))
    tally = ", ".join(f"{row['tokenizers']:,} {verdict}" for verdict, row in totals.items())
    closing = " ".join(filter(None, (what_was_compared(result), what_was_left_out(result, markdown_text))))
    if totals.keys().isdisjoint(("broken", "changed", "fixed")):
        is_whole = "unknown" not in totals and not result["incomplete_reason"]
        finding = "no change" if is_whole else "no change among those that could be compared"
        return f"**tokcensus**, {ends}: {finding} ({tally}). {closing}"
    lines = [f"## tokcensus: {ends}", "", f"Tokenizers: {tally}."]
    for verdict, heading in _LISTED.items():
        if verdict not in totals:
            continue
        lines += ["", f"### {heading}: {weights(totals[verdict], is_from_hub=is_from_hub)}"]
        found = groups(result, verdict)
        for group in found[:_MOST_CAUSES]:
            lines += _group_lines(group, is_from_hub)
        if rest := found[_MOST_CAUSES:]:
            tokenizers = counted(sum(len(group.tokenizers) for group in rest), "tokenizer")
            lines += ["", f"… and {counted(len(rest), 'more cause')}, with {tokenizers}, left out."]
    return "\n".join([*lines, "", f"{closing} `--format json` lists every tokenizer."])


def _group_lines(group: Group, is_from_hub: bool) -> list[str]:
    cause = markdown_text(shortened(group.totals["cause"], _WIDTH).strip())
    lines = ["", f"**{cause}**: {weights(group.totals, is_from_hub=is_from_hub)}", ""]
    for row in group.tokenizers[:_MOST_REPOS]:
        downloads = f" ({counted(row['downloads'], 'download')})" if row["downloads"] else ""
        name = markdown_text(shortened(name_of(row), 120))
        lines.append(f"- {_LIST_NUMBER.sub(_ESCAPED_NUMBER, name)}{downloads}")
    if (more := len(group.tokenizers) - _MOST_REPOS) > 0:
        lines.append(f"- … and {more:,} more")
    for difference in main_differences(group.tokenizers[0])[:_MOST_EXAMPLES]:
        detail = markdown_text(shortened(f"{difference['cause']}: {difference['detail']}", _WIDTH))
        # No line of an example begins with a stranger's text, so none can close the fence.
        yours = f" on {difference['texts']:,} of your texts" if USER_TEXTS in difference["kinds"] else ""
        lines += ["", f"In the first, {difference['aspect']} changed{yours} by the {detail}", "", "```text"]
        lines += [*map(visible, example(difference)), "```"]
    return lines


def _quoted(value: object) -> str:
    return shortened(json.dumps(value, ensure_ascii=False), _WIDTH)
