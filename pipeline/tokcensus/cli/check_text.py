"""Prints the result of `check`."""

from tokcensus.checking.result import CheckedTokenizer, CheckResult, Finding, LabelCoverage, ShownFacts
from tokcensus.cli.output import say, say_wrapped
from tokcensus.report.formats import cell_text, location, part_of

_MARKS = {"safe": " [fixable]", "unsafe": " [fixable with --unsafe]", None: ""}
_MOST_KEYS_SHOWN = 100


def print_check(result: CheckResult) -> None:
    for tokenizer in result.tokenizers:
        _print_tokenizer(tokenizer)
    if result.fix_command:
        say(f"To see the repair: {result.fix_command}")


def _print_tokenizer(result: CheckedTokenizer) -> None:
    say(location(result.repo_id, result.subfolder))
    for name in ("revision", *ShownFacts.__struct_fields__):
        if (value := getattr(result, name)) not in (None, []):
            _row(name, ", ".join(value[:200]) if isinstance(value, list) else cell_text(value))
    for outcome in result.outcomes:
        # A failure's reason is among the findings below.
        reason = f": {outcome.reason}" if outcome.outcome == "stub" else ""
        basis = "predicted" if outcome.basis == "predicted" else "loaded"
        told = f"{outcome.outcome} ({basis}){reason}" if outcome.outcome else outcome.reason or ""
        _row(f"transformers {outcome.transformers}", told)
    ends = f"from {result.compared_before} to {result.compared_after}"
    _row(
        "ids_change",
        f"{result.ids_change}, {ends}" if result.ids_change else f"not compared: {result.ids_change_reason}",
    )
    if others := [aspect for aspect in result.changed_aspects if aspect != "ids"]:
        _row("also changes", f"{', '.join(others)}; `tokcensus verify` shows how")
    for note in result.notes:
        say_wrapped("Note: ", note)
    say()
    for finding in result.findings:
        _print_finding(finding)
    if not result.findings:
        say("No findings.")
    if result.not_checked:
        say_wrapped(
            "Not checked, for want of a file or a real load: ", ", ".join(result.not_checked), indent=2
        )
    say()
    if result.like:
        _print_coverage(result.like)


def _row(label: str, text: str) -> None:
    say_wrapped(f"  {label:<20} ", text)


def _print_finding(finding: Finding) -> None:
    say(f"{finding.severity} {finding.code}: {finding.message}{_MARKS[finding.fix]}")
    say_wrapped("  affects  ", finding.affects)
    if not finding.steps:
        say_wrapped("  remedy   ", finding.remedy)
    for number, step in enumerate(finding.steps, 1):  # not wrapped, so that a command can be copied
        say(f"  {'remedy' if number == 1 else '':<9}{number}. {step}")
    if seen := finding.prevalence:
        share = part_of(seen.repos, seen.repo_total, "repos")
        say(f"  seen in  {share} of crawl {seen.snapshot_id} ({seen.kind})")


def _print_coverage(like: LabelCoverage) -> None:
    missing, keys = like.missing, f"{like.keys:,} keys in your labels"
    say(f"No pair of tags for {len(missing):,} of the {keys}:" if missing else f"All {keys} have their tags.")
    for entry in missing[:_MOST_KEYS_SHOWN]:
        similar = f"; there are tags for {entry.similar_field}" if entry.similar_field else ""
        say(f"  {entry.key}  (in {entry.labels:,} of {like.labels:,}{similar})")
    if len(missing) > _MOST_KEYS_SHOWN:
        say(f"  and {len(missing) - _MOST_KEYS_SHOWN:,} more, which --format json lists")
    if missing:
        say("Before you fine-tune, add <s_KEY> and </s_KEY> for each, and resize the decoder's embeddings.")
    say()
