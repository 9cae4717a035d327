"""The command that checks one folder, file or repo."""

from __future__ import annotations

import textwrap
from pathlib import Path
from typing import Annotated, Any

import typer

from tokcensus.cli.options import DEFAULT_STORE, TextFormat, TextFormatOption
from tokcensus.cli.output import print_json, say, warn
from tokcensus.errors import TokcensusError
from tokcensus.escaping import visible
from tokcensus.report.formats import cell_text, part_of
from tokcensus.store.layout import Store

_NOT_FACTS = (
    *("repo_id", "subfolder", "loads_v4", "loads_v5", "outcomes", "ids_change", "ids_change_reason"),
    *("findings", "not_checked", "notes"),
)


def check(
    target: Annotated[str, typer.Argument(metavar="PATH_OR_REPO")],
    form: TextFormatOption = TextFormat.text,
    store: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Add how common each finding is in this store's latest crawl."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Repair nothing, and exit 1 on warnings too.")
    ] = False,
) -> None:
    """Facts and findings for a tokenizer. Exit 0 sound, 1 an error finding, 2 input that cannot be used."""
    from tokcensus.analysis.check import check_folders
    from tokcensus.crawl.single import read_target

    repos, blobs, notes = read_target(target, exact=strict)
    for note in notes:
        warn(f"Note: {note}")
    located = [(repo, folder) for repo in repos for folder in repo.folders]
    hub_names = [None if repo.found_by == "path" else repo.repo_id for repo, _ in located]
    results: list[dict[str, Any]] = [
        {"repo_id": repo.repo_id, "subfolder": folder.subfolder, "revision": repo.revision} | result
        for (repo, folder), result in zip(
            located, check_folders([f for _, f in located], blobs.get, hub_names), strict=True
        )
    ]
    findings = [finding for result in results for finding in result["findings"]]
    if findings:
        _add_prevalence(findings, store)
    if form is TextFormat.json:
        # The first tokenizer is the folder or repo itself; most have no other.
        print_json(results[0] | {"other_tokenizers": results[1:]})
    else:
        for result in results:
            _print_result(result)

    # Damage in a folder is a finding about it; a damaged single file leaves nothing to check.
    is_single = all(folder.reading == "single" for _, folder in located)
    unusable = ("OVER_LIMIT", "UNREADABLE") if is_single else ("OVER_LIMIT",)
    if refused := next((finding for finding in findings if finding["code"] in unusable), None):
        raise TokcensusError(f"cannot check {target} fully: {refused['message']}")
    failing = ("error", "warning") if strict else ("error",)
    was_repaired = any(result["notes"] for result in results)
    if (strict and was_repaired) or any(finding["severity"] in failing for finding in findings):
        raise typer.Exit(1)


def _add_prevalence(findings: list[dict[str, Any]], store: Path | None) -> None:
    if store is None:
        if any(Store(DEFAULT_STORE).snapshots.glob("*/")):
            warn(f"Add --store {DEFAULT_STORE} to see how common these findings are.")
        return
    from tokcensus.analysis.survey import Survey

    try:
        survey = Survey(store)
    except TokcensusError as error:
        warn(f"Note: no figures on how common these findings are: {error}")
        return
    counts = {row["code"]: row["repos"] for row in survey.lookup("prevalence")}
    for finding in findings:
        finding["prevalence"] = {
            "repos": counts.get(finding["code"], 0),
            "repo_total": counts[None],
            "snapshot_id": survey.manifest.snapshot_id,
            "kind": survey.manifest.kind,
        }


def _print_result(result: dict[str, Any]) -> None:
    say(f"{result['repo_id']}/{result['subfolder']}".rstrip("/"))
    for name, value in result.items():
        if name not in _NOT_FACTS and value not in (None, []):
            _say_wrapped(
                f"  {name:<20}", ", ".join(value[:200]) if isinstance(value, list) else cell_text(value)
            )
    for outcome in result["outcomes"]:
        # A failure's reason is among the findings below.
        reason = "" if outcome["outcome"] in ("works", "fails") else f": {outcome['reason']}"
        lead = f"transformers {outcome['release']}"
        _say_wrapped(
            f"  {lead:<20}",
            f"{outcome['outcome']} (predicted){reason}" if outcome["outcome"] else outcome["reason"],
        )
    change = result["ids_change"]
    _say_wrapped(
        f"  {'ids_change':<20}",
        f"{change} (predicted)" if change else f"not told: {result['ids_change_reason']}",
    )
    for note in result["notes"]:
        _say_wrapped("Note: ", note)
    say()
    for finding in result["findings"]:
        say(f"{finding['severity']} {finding['code']}: {finding['message']}")
        _say_wrapped("  affects  ", finding["affects"])
        _say_wrapped("  remedy   ", finding["remedy"])
        if seen := finding.get("prevalence"):
            share = part_of(seen["repos"], seen["repo_total"], "repos")
            say(f"  seen in  {share} of crawl {seen['snapshot_id']} ({seen['kind']})")
    if not result["findings"]:
        say("No findings.")
    if result["not_checked"]:
        _say_wrapped("Not checked, for want of input: ", ", ".join(result["not_checked"]), indent=2)
    say()


def _say_wrapped(lead: str, text: str, indent: int | None = None) -> None:
    margin = " " * (len(lead) if indent is None else indent)
    for line in textwrap.wrap(
        visible(text), 100, initial_indent=lead, subsequent_indent=margin, break_on_hyphens=False
    ):
        say(line)
