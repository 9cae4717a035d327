"""The command that checks one folder, file or repo."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tokcensus.cli.check_text import fix_command, print_result
from tokcensus.cli.options import DEFAULT_STORE, TextFormat, TextFormatOption
from tokcensus.cli.output import print_json, say, warn
from tokcensus.errors import TokcensusError
from tokcensus.store.layout import Store

if TYPE_CHECKING:
    from tokcensus.query.survey import Survey


def check(
    target: Annotated[str, typer.Argument(metavar="PATH_OR_REPO")],
    form: TextFormatOption = TextFormat.text,
    store: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Add how common each finding is in this store's latest crawl."),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 on warnings too.")] = False,
    like: Annotated[
        Path | None,
        typer.Option(
            metavar="LABELS", help="Say which keys of a JSON label or a metadata.jsonl have no tags."
        ),
    ] = None,
) -> None:
    """Facts and findings for a tokenizer. Exit 0 sound, 1 an error finding, 2 input that cannot be used."""
    from tokcensus.check.advice import with_advice
    from tokcensus.check.labels import coverage, read_labels
    from tokcensus.check.rules import check_folders
    from tokcensus.sources.target import read_target

    labels = read_labels(like) if like else None
    read = read_target(target, exact=strict)
    for note in filter(None, [*read.notes, labels and labels.note]):
        warn(f"Note: {note}")
    located = read.folders
    checked = check_folders([f for _, f in located], read.blobs.get, [where.hub_name for where, _ in located])
    survey = _opened(store) if any(result["findings"] for result in checked) else None
    results: list[dict[str, Any]] = [
        {"repo_id": where.repo.repo_id, "subfolder": where.subfolder, "revision": where.repo.revision}
        | with_advice(result, where, read.files(folder), survey, is_whole=folder.reading != "single")
        for (where, folder), result in zip(located, checked, strict=True)
    ]
    findings = [finding for result in results for finding in result["findings"]]
    if survey:
        _add_prevalence(findings, survey)
    if labels:
        results = [result | {"like": coverage(labels, result["fields"])} for result in results]
    is_single = all(folder.reading == "single" for _, folder in located)
    command = None if is_single else fix_command(results, target)
    if form is TextFormat.json:
        # The first tokenizer is the folder or repo itself; most have no other.
        print_json(results[0] | {"other_tokenizers": results[1:], "fix_command": command})
    else:
        for result in results:
            print_result(result)
        if command:
            say(f"To see the repair: {command}")

    # Damage in a folder is a finding about it; a damaged single file leaves nothing to check.
    unusable = ("OVER_LIMIT", "UNREADABLE") if is_single else ("OVER_LIMIT",)
    if refused := next((finding for finding in findings if finding["code"] in unusable), None):
        raise TokcensusError(f"cannot check {target} fully: {refused['message']}")
    if read.unread:
        raise TokcensusError(
            f"cannot check {target} fully: {read.unread[0].repo_id}: {read.unread[0].reason}"
        )
    failing = ("error", "warning") if strict else ("error",)
    has_flaw = any(result["notes"] or (labels and result["like"]["missing"]) for result in results)
    if (strict and has_flaw) or any(finding["severity"] in failing for finding in findings):
        raise typer.Exit(1)


def _opened(store: Path | None) -> Survey | None:
    if store is None:
        if any(Store(DEFAULT_STORE).snapshots.glob("*/")):
            warn(f"Add --store {DEFAULT_STORE} to see how common these findings are.")
        return None
    from tokcensus.query.survey import Survey

    try:
        return Survey(store)
    except TokcensusError as error:
        warn(f"Note: no figures on how common these findings are: {error}")
        return None


def _add_prevalence(findings: list[dict[str, Any]], survey: Survey) -> None:
    counts = {row["code"]: row["repos"] for row in survey.lookup("prevalence")}
    for finding in findings:
        finding["prevalence"] = {
            "repos": counts.get(finding["code"], 0),
            "repo_total": counts[None],
            "snapshot_id": survey.manifest.snapshot_id,
            "kind": survey.manifest.kind,
        }
