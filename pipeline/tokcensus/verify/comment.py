"""The result of `verify` as a comment on a pull request, which anyone may be able to read."""

import re

from msgspec.structs import replace

from tokcensus.comparison.texts import USER_TEXTS
from tokcensus.comparison.wording import WIDTH, example, main_differences
from tokcensus.escaping import markdown_text, shortened, visible
from tokcensus.report.formats import counted
from tokcensus.verify.result import Totals, VerifiedTokenizer, VerifyResult
from tokcensus.verify.strips import SpanGroup, safe_release, span_cause, span_groups, strip_lines
from tokcensus.verify.wording import (
    Group,
    changed_texts,
    groups,
    has_timeline,
    name_of,
    weights,
    what_was_compared,
    what_was_left_out,
    what_was_not_compared,
    which_libraries,
)

# The verdicts that a comment lists, with their headings.
_LISTED = {
    "unknown": "Unknown",
    "fails": "Works under neither",
    "broken": "Broke",
    "changed": "Changed",
    "fixed": "Fixed",
}
# With these, a comment stays far below GitHub's limit of 65,536 characters.
_MOST_CAUSES = 8
_MOST_REPOS = 5
_MOST_STRIPS = 40
_MOST_EXAMPLES = 3
# A folder named "1. model" would start a list of its own.
_LIST_NUMBER, _ESCAPED_NUMBER = re.compile(r"^(\d+)([.)] )"), r"\1\\\2"


def markdown_comment(result: VerifyResult, *, is_from_hub: bool, includes_private: bool = False) -> str:
    totals: dict[str, Totals] = {row.verdict: row for row in result.verdicts}
    ends = " → ".join(map(markdown_text, (result.compared.before, result.compared.after)))
    tally = ", ".join(f"{row.tokenizers:,} {verdict}" for verdict, row in totals.items())
    sentences = what_was_compared(result), markdown_text(which_libraries(result)), what_was_left_out(result)
    closing, gap = " ".join(filter(None, sentences)), markdown_text(what_was_not_compared(result))
    spans = span_groups(result) if has_timeline(result) else []
    if not gap and not spans and totals.keys().isdisjoint(("broken", "changed", "fixed")):
        finding = "no change among those that were compared" if "unknown" in totals else "no change"
        if not any(span.differences for row in result.tokenizers for span in row.timeline):
            every = f" under any of {len(result.compared.builds)} builds" * has_timeline(result)
            return f"**tokcensus**, {ends}: {finding}{every} ({tally}). {closing}"

    lines = [f"**{gap}**", ""] if gap else []
    under = f" under {markdown_text(result.compared.after)}" * has_timeline(result)
    lines += [f"## tokcensus: {ends}", "", f"Tokenizers{under}: {tally}."]
    if has_timeline(result):
        lines += _timeline_lines(result, spans, includes_private)
    for verdict in (verdict for verdict in _LISTED if verdict in totals and not has_timeline(result)):
        lines += ["", f"### {_LISTED[verdict]}: {weights(totals[verdict], is_from_hub=is_from_hub)}"]
        lines += _verdict_lines(groups(result, verdict), is_from_hub, includes_private)
    lines += ["", f"{closing} `--format json` lists every tokenizer."]
    if len(result.compared.builds) > 1:
        lines += ["", f"**{markdown_text(safe_release(result))}**"]
    return "\n".join(lines)


def _timeline_lines(result: VerifyResult, spans: list[SpanGroup], includes_private: bool) -> list[str]:
    named = [row for row in result.tokenizers if includes_private or _is_public(row)]
    lines = ["", "```text", *map(visible, strip_lines(result, named[:_MOST_STRIPS])), "```"] if named else []
    if rest := len(result.tokenizers) - len(named[:_MOST_STRIPS]):
        why = ", among them those that are private or from a cache" * (len(named) < len(result.tokenizers))
        lines += ["", f"Not drawn: {counted(rest, 'tokenizer')}{why}."]
    for heading, members in spans[:_MOST_CAUSES]:
        lines += ["", f"### {markdown_text(heading)}: {counted(len(members), 'tokenizer')}", ""]
        # Each as it is in this span, and not under the last build.
        rows = [replace(row, own_texts=span.own_texts, differences=span.differences) for row, span in members]
        lines += _name_lines(rows, includes_private)
        if rows[0].differences:
            lines += _example_lines(rows, includes_private)
        elif shown := [member for member in members if includes_private or _is_open(member[0])]:
            lines += ["", f"In {_markdown_name(shown[0][0])}: {markdown_text(span_cause(result, *shown[0]))}"]
    if more := len(spans[_MOST_CAUSES:]):
        lines += ["", f"… and {counted(more, 'more span')} left out."]
    return lines


def _verdict_lines(found: list[Group], is_from_hub: bool, includes_private: bool) -> list[str]:
    """Lists one verdict's causes. A cause may quote a file, so it needs an open repo that has it."""
    shown: list[Group] = []
    withheld: list[Group] = []
    for group in found:
        is_shown = includes_private or any(map(_is_open, group.tokenizers)) or _is_about_access(group)
        (shown if is_shown else withheld).append(group)
    lines = []
    for group in shown[:_MOST_CAUSES]:
        cause = markdown_text(shortened(group.totals.cause or "", WIDTH).strip())
        lines += ["", f"**{cause}**: {weights(group.totals, is_from_hub=is_from_hub)}", ""]
        lines += _name_lines(group.tokenizers, includes_private) + _example_lines(
            group.tokenizers, includes_private
        )
    if rest := shown[_MOST_CAUSES:]:
        tokenizers = counted(sum(len(group.tokenizers) for group in rest), "tokenizer")
        lines += ["", f"… and {counted(len(rest), 'more cause')}, with {tokenizers}, left out."]
    if rows := [row for group in withheld for row in group.tokenizers]:
        lines += [
            "",
            "**Cause not shown**, as these are gated or may be private; `--include-private` shows it.",
            "",
        ]
        lines += _name_lines(rows, includes_private)
    return lines


def _is_public(row: VerifiedTokenizer) -> bool:
    """Whether it is known to be public, which a cached model is not."""
    return row.is_private is False


def _is_open(row: VerifiedTokenizer) -> bool:
    return _is_public(row) and not row.is_gated


def _is_about_access(group: Group) -> bool:
    return (group.totals.cause or "").startswith("not read: gated")


def _markdown_name(row: VerifiedTokenizer) -> str:
    return markdown_text(shortened(name_of(row), 120))


def _name_lines(rows: list[VerifiedTokenizer], includes_private: bool) -> list[str]:
    named, lines = [row for row in rows if includes_private or _is_public(row)], []
    for row in named[:_MOST_REPOS]:
        downloads = f" ({counted(row.downloads, 'download')})" if row.downloads else ""
        name, own = _markdown_name(row), changed_texts(row.own_texts)
        lines.append(f"- {_LIST_NUMBER.sub(_ESCAPED_NUMBER, name)}{downloads}{f': {own}' if own else ''}")
    if (more := len(named) - _MOST_REPOS) > 0:
        lines.append(f"- … and {more:,} more")
    if unnamed := len(rows) - len(named):
        lines.append(f"- {counted(unnamed, 'tokenizer')} not named here, being private or from a cache")
    return lines


def _example_lines(rows: list[VerifiedTokenizer], includes_private: bool) -> list[str]:
    row = next((row for row in rows if includes_private or _is_open(row)), None)
    if row is None:
        return []
    lines, name = [], _markdown_name(row)
    # Those on the user's own texts first, so that the cap never drops them.
    differences = sorted(main_differences(row.differences), key=lambda found: USER_TEXTS not in found.kinds)
    for found in differences[:_MOST_EXAMPLES]:
        is_yours = USER_TEXTS in found.kinds
        lead = f"In {name}, {found.aspect} changed" + " on your texts" * is_yours
        if is_yours and not includes_private:  # even the detail may quote a token of the text
            lines += ["", f"{lead} by the {markdown_text(found.cause)}. `--include-private` shows one."]
            continue
        detail = markdown_text(shortened(f"{found.cause}: {found.detail}", WIDTH))
        # No line of an example begins with a stranger's text, so none can close the fence.
        lines += ["", f"{lead} by the {detail}", "", "```text", *map(visible, example(found)), "```"]
    return lines
