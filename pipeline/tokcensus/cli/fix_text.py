"""Prints what `fix` found and did."""

import json
from collections import Counter
from collections.abc import Sequence

from tokcensus.checking.result import Finding
from tokcensus.cli.output import say, say_wrapped
from tokcensus.escaping import shortened
from tokcensus.fix.edits import GENERIC_CLASS
from tokcensus.fix.result import BuildDifference, ChangedKey, FixedTokenizer, PullRequest
from tokcensus.fix.unsafe_edits import UNSAFE_EDITS
from tokcensus.report.formats import location

_MOST_DIFFERENCES = 6
_SOUND_WITH_MORE = "It is sound: it behaves alike under every target. What follows is yours to judge."
_VERDICTS = {
    "sound": "Nothing to fix.",
    "repaired": "There is a repair, and real loads prove it.",
    "partial": "Only the model's configs are edited. For the tokenizer, the proof fails: {reason}.",
    "failed": "Not repaired: {reason}.",
    "unchecked": "Not checked: {reason}",
    "broken": "Not repaired, since it does not work: {reason}",
}
_FOR_SOME_TARGETS = "Repaired in part: {reason}. Real loads prove the repair under the other targets."


def print_repair(result: FixedTokenizer) -> None:
    say(location(result.repo_id, result.subfolder))
    is_for_some = result.edits and result.is_proved_in_part
    verdict = (_FOR_SOME_TARGETS if is_for_some else _VERDICTS[result.status]).format(reason=result.reason)
    has_more = _left(result) or result.offers or result.caveat
    _row("result", _SOUND_WITH_MORE if result.status == "sound" and has_more else verdict)
    if result.caveat:
        _row("caveat", result.caveat)
    if reference := result.reference:
        _row(
            "reference",
            f"transformers {reference.transformers}: {reference.reason}. --reference names another.",
        )
    for edit in result.edits:
        _row(
            "edit",
            f"{'(unsafe) ' * edit.is_unsafe}{edit.summary}" + (f" ({edit.code})" if edit.code else ""),
        )
    if result.edits:
        _row("class", "It keeps its class." if result.keeps_class else f"It changes to {GENERIC_CLASS}.")
    for cost in result.costs:
        _row("cost", cost)
    _print_proof(result)
    groups = {"differs": result.faults, "changes": result.intended, "left as is": result.leftovers}
    for label, differences in groups.items():
        for found in differences[:_MOST_DIFFERENCES]:
            _row(label, _described(found))
    _print_saving(result)
    for offer in result.offers:
        _row("--unsafe", offer)
    say()
    for name, lines in result.diffs.items():
        for line in lines:
            say(line)
        _print_reasons([changed for changed in result.changed_keys if changed.file == name])
        say()
    _print_findings(result)


def print_ending(
    results: Sequence[FixedTokenizer], how_to_write: str | None, requests: Sequence[PullRequest]
) -> None:
    """`how_to_write` is the command that writes, unless that was asked for already."""
    if len(results) > 1:
        counts = Counter(result.status for result in results)
        say(
            f"{len(results):,} tokenizers: "
            + ", ".join(f"{n:,} {status}" for status, n in counts.most_common())
        )
    if any(result.edits and not result.written_to for result in results):
        say(f"Nothing was written. To write it: {how_to_write}")
    elif not any(result.written_to for result in results):
        say("Nothing was written.")
    for request in requests:
        say()
        say(f"{'Then, to' if how_to_write else 'To'} propose it on the Hub:")
        say(request.command)
        say()
        say("A description to go with it:")
        for line in request.description.split("\n"):
            say(f"  {line}".rstrip())


def _print_reasons(changes: Sequence[ChangedKey]) -> None:
    for reason in dict.fromkeys(changed.reason for changed in changes):
        keys = " and ".join(changed.key or changed.file for changed in changes if changed.reason == reason)
        say_wrapped("", f"Why {keys}: {reason}.", indent=2)


def _print_proof(result: FixedTokenizer) -> None:
    proof = result.proof
    if not result.has_proof:
        _row("builds", f"transformers {proof.builds_in_words}")
        return
    whose = "the changed reference's" if result.intended else "the reference's"
    but = ", but for what is left as is below" if result.leftovers else ""
    _row(
        "proof",
        f"{proof.builds_in_words} give {whose} ids and decoded text on {proof.texts:,} texts{but}.",
    )
    _row("tokenizers", " and ".join(dict.fromkeys(version or "absent" for version in proof.tokenizers)))
    if proof.processors:
        _row("processor", f"AutoProcessor gives {', '.join(proof.processors)}.")


def _print_saving(result: FixedTokenizer) -> None:
    if result.survives_saving:
        which = "each target" if result.is_proved else "each build of the proof"
        _row("saving", f"The repair survives save_pretrained and a reload under {which}.")
    elif result.lost_on_saving:
        _row("saving", "No repair was found that survives save_pretrained. Run fix again on what you save.")
    for lost in result.lost_on_saving[:_MOST_DIFFERENCES]:
        how = f"It cannot be saved: {lost.detail}" if lost.aspect == "save" else _described(lost)
        how = how.removesuffix(f" ({lost.detail})")  # it repeats the example, and may be long
        _row("", f"Saved by {lost.saved_by}: {how}")


def _left(result: FixedTokenizer) -> list[Finding]:
    return [finding for finding in result.findings if finding.severity != "info"]


def _print_findings(result: FixedTokenizer) -> None:
    if not _left(result):
        if result.edits:
            say("With these edits, check finds no error and no warning.")
        return
    say(f"{'With these edits, check still finds' if result.edits else 'check finds'}:")
    for finding in _left(result):
        say(f"{finding.severity} {finding.code}: {finding.message}")
        if finding.fix == "safe" and result.is_proved:
            _row("not edited", "The proof holds without an edit for it, and check will go on reporting it.")
        elif finding.fix and result.status in ("failed", "partial") and finding.code not in UNSAFE_EDITS:
            continue  # its remedy is what was just tried
        elif finding.fix == "unsafe":
            _row("--unsafe", f"{finding.remedy} That is yours to judge, so fix does it only with --unsafe.")
        elif not finding.steps:
            _row("remedy", finding.remedy)
        for number, step in enumerate(finding.steps, 1):
            say(f"  {number}. {step}")
    say()


def _described(found: BuildDifference) -> str:
    if found.aspect == "load":
        return f"It does not work under {found.transformers}: {found.detail}"
    text, before, after = (
        shortened(json.dumps(side, ensure_ascii=False), 100)
        for side in (found.text, found.before, found.after)
    )
    return f"{found.aspect}: {text} was {before}, and is {after} under {found.transformers} ({found.detail})"


def _row(label: str, text: str) -> None:
    say_wrapped(f"  {label:<12}", text)
