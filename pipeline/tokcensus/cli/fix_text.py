"""Prints what `fix` found and did."""

import json
from collections import Counter
from collections.abc import Sequence

from tokcensus.cli.output import say, say_wrapped
from tokcensus.escaping import shortened
from tokcensus.fix.unsafe_mends import UNSAFE_MENDS
from tokcensus.query.sql import Row
from tokcensus.report.formats import location

_MOST_GAPS = 6
_VERDICTS = {
    "sound": "Nothing to fix.",
    "repaired": "There is a repair, and real loads prove it.",
    "unproved": "Unproved, since no real load could be made: {reason}",
    "partial": "Only the model's configs are edited. For the tokenizer, the proof fails: {reason}.",
    "failed": "Not repaired: {reason}.",
    "unchecked": "Not checked: {reason}",
    "broken": "Not repaired, since it does not work: {reason}",
}


def print_repair(summary: Row) -> None:
    say(location(summary))
    verdict = _VERDICTS[summary["status"]].format(reason=summary["reason"])
    has_more = _left(summary) or summary["offers"] or summary["caveat"]
    _row("result", "No safe edit to make." if summary["status"] == "sound" and has_more else verdict)
    if summary["caveat"]:
        _row("caveat", summary["caveat"])
    if reference := summary["reference"]:
        _row(
            "reference",
            f"transformers {reference['transformers']}: {reference['reason']}. --reference names another.",
        )
    for edit in summary["edits"]:
        _row(
            "edit",
            f"{'(unsafe) ' * edit['is_unsafe']}{edit['summary']}"
            + (f" ({edit['code']})" if edit["code"] else ""),
        )
    if summary["edits"]:
        _row("class", "Kept." if summary["keeps_class"] else "Given up.")
    for cost in summary["costs"]:
        _row("cost", cost)
    _print_proof(summary)
    for label, key in (("differs", "faults"), ("changes", "intended"), ("left as is", "leftovers")):
        for gap in summary[key][:_MOST_GAPS]:
            _row(label, _described(gap))
    for offer in summary["offers"]:
        _row("--unsafe", offer)
    say()
    for lines in summary["diffs"].values():
        for line in lines:
            say(line)
        say()
    _print_findings(summary)


def print_ending(summaries: Sequence[Row], how_to_write: str | None, requests: Sequence[Row]) -> None:
    """`how_to_write` is the command that writes, unless that was asked for already."""
    if len(summaries) > 1:
        counts = Counter(summary["status"] for summary in summaries)
        say(
            f"{len(summaries):,} tokenizers: "
            + ", ".join(f"{n:,} {status}" for status, n in counts.most_common())
        )
    unwritten = [summary for summary in summaries if summary["edits"] and not summary["written_to"]]
    if any(summary["status"] == "unproved" for summary in unwritten):
        say("Nothing was written. An unproved repair is written only with --unsafe, and --out or --in-place.")
    elif unwritten:
        say(f"Nothing was written. To write it: {how_to_write}")
    elif not any(summary["written_to"] for summary in summaries):
        say("Nothing was written.")
    for request in requests:
        say()
        say(f"{'Then, to' if how_to_write else 'To'} propose it on the Hub:")
        say(request["command"])
        say()
        say("A description to go with it:")
        for line in request["description"].split("\n"):
            say(f"  {line}".rstrip())


def _print_proof(summary: Row) -> None:
    proof = summary["proof"]
    if summary["status"] not in ("sound", "repaired"):
        return
    standard = "the changed reference's" if summary["intended"] else "the reference's"
    but = ", but for what is left as is below" if summary["leftovers"] else ""
    _row(
        "proof",
        f"{' and '.join(proof['builds'])} give {standard} ids and decoded text "
        f"on {proof['texts']} texts{but}.",
    )
    _row("tokenizers", " and ".join(version or "absent" for version in proof["tokenizers"]))
    if proof["processors"]:
        _row("processor", f"AutoProcessor gives {' and '.join(proof['processors'])}.")


def _left(summary: Row) -> list[Row]:
    return [finding for finding in summary["findings"] if finding["severity"] != "info"]


def _print_findings(summary: Row) -> None:
    if not _left(summary):
        if summary["edits"]:
            say("With these edits, check finds no error and no warning.")
        return
    say(f"{'With these edits, check still finds' if summary['edits'] else 'check finds'}:")
    for finding in _left(summary):
        say(f"{finding['severity']} {finding['code']}: {finding['message']}")
        if finding["fix"] == "safe" and summary["status"] in ("sound", "repaired"):
            _row("no effect", "Real loads show the reference's behaviour all the same.")
        elif (
            finding["fix"]
            and summary["status"] in ("failed", "partial")
            and finding["code"] not in UNSAFE_MENDS
        ):
            continue  # its remedy is what was just tried
        elif finding["fix"] == "unsafe":
            _row(
                "--unsafe", f"{finding['remedy']} That is yours to judge, so fix does it only with --unsafe."
            )
        elif not finding["steps"]:
            _row("remedy", finding["remedy"])
        for number, step in enumerate(finding["steps"], 1):
            say(f"  {number}. {step}")
    say()


def _described(gap: Row) -> str:
    if gap["aspect"] == "load":
        return f"It does not work under {gap['transformers']}: {gap['detail']}"
    text, before, after = (
        shortened(json.dumps(gap[key], ensure_ascii=False), 100) for key in ("text", "before", "after")
    )
    return (
        f"{gap['aspect']}: {text} was {before}, and is {after} under {gap['transformers']} ({gap['detail']})"
    )


def _row(label: str, text: str) -> None:
    say_wrapped(f"  {label:<12}", text)
