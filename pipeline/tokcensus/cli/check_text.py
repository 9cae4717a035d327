"""Prints the result of `check`."""

import shlex
from collections.abc import Sequence
from typing import Any

from tokcensus.cli.output import say, say_wrapped
from tokcensus.report.formats import cell_text, location, part_of

_NOT_FACTS = (
    *("repo_id", "subfolder", "loads_v4", "loads_v5", "outcomes", "ids_change", "ids_change_reason"),
    *("findings", "not_checked", "notes", "donor", "like"),
)
_MARKS = {"safe": " [fixable]", "unsafe": " [fixable with --unsafe]", None: ""}
_MOST_KEYS_SHOWN = 100


def print_result(result: dict[str, Any]) -> None:
    say(location(result))
    for name, value in result.items():
        if name not in _NOT_FACTS and value not in (None, []):
            say_wrapped(
                f"  {name:<20}", ", ".join(value[:200]) if isinstance(value, list) else cell_text(value)
            )
    for outcome in result["outcomes"]:
        # A failure's reason is among the findings below.
        reason = "" if outcome["outcome"] in ("works", "fails") else f": {outcome['reason']}"
        lead = f"transformers {outcome['release']}"
        say_wrapped(
            f"  {lead:<20}",
            f"{outcome['outcome']} (predicted){reason}" if outcome["outcome"] else outcome["reason"],
        )
    change = result["ids_change"]
    say_wrapped(
        f"  {'ids_change':<20}",
        f"{change} (predicted)" if change else f"not told: {result['ids_change_reason']}",
    )
    for note in result["notes"]:
        say_wrapped("Note: ", note)
    say()
    for finding in result["findings"]:
        _print_finding(finding)
    if not result["findings"]:
        say("No findings.")
    if result["not_checked"]:
        say_wrapped("Not checked, for want of input: ", ", ".join(result["not_checked"]), indent=2)
    say()
    if "like" in result:
        _print_coverage(result["like"])


def fix_command(results: Sequence[dict[str, Any]], target: str) -> str | None:
    fixes = {finding["fix"] for result in results for finding in result["findings"]}
    # A note is about a file that transformers would refuse as it is saved.
    has_safe = "safe" in fixes or any(result["notes"] for result in results)
    if not has_safe and "unsafe" not in fixes:
        return None
    return shlex.join(["tokcensus", "fix", target, *([] if has_safe else ["--unsafe"])])


def _print_finding(finding: dict[str, Any]) -> None:
    say(f"{finding['severity']} {finding['code']}: {finding['message']}{_MARKS[finding['fix']]}")
    say_wrapped("  affects  ", finding["affects"])
    if not finding["steps"]:
        say_wrapped("  remedy   ", finding["remedy"])
    for number, step in enumerate(finding["steps"], 1):  # not wrapped, so that a command can be copied
        say(f"  {'remedy' if number == 1 else '':<9}{number}. {step}")
    if seen := finding.get("prevalence"):
        share = part_of(seen["repos"], seen["repo_total"], "repos")
        say(f"  seen in  {share} of crawl {seen['snapshot_id']} ({seen['kind']})")


def _print_coverage(like: dict[str, Any]) -> None:
    missing, keys = like["missing"], f"{like['keys']:,} keys in your labels"
    say(f"No pair of tags for {len(missing):,} of the {keys}:" if missing else f"All {keys} have their tags.")
    for entry in missing[:_MOST_KEYS_SHOWN]:
        similar = f"; there are tags for {entry['similar_field']}" if entry["similar_field"] else ""
        say(f"  {entry['key']}  (in {entry['labels']:,} of {like['labels']:,}{similar})")
    if len(missing) > _MOST_KEYS_SHOWN:
        say(f"  and {len(missing) - _MOST_KEYS_SHOWN:,} more, which --format json lists")
    if missing:
        say("Before you fine-tune, add <s_KEY> and </s_KEY> for each, and resize the decoder's embeddings.")
    say()
