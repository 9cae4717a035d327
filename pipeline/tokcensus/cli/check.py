"""The command that checks one folder, file or repo."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokcensus.cli.loading import NoVerify, check_specs
from tokcensus.cli.options import DEFAULT_STORE, PackagesOption, TextFormat, TextFormatOption
from tokcensus.cli.output import print_json, warn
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
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 on warnings too, and 2 if it could not be loaded.")
    ] = False,
    like: Annotated[
        Path | None,
        typer.Option(
            metavar="LABELS", help="Say which keys of a JSON label or a metadata.jsonl have no tags."
        ),
    ] = None,
    specs: Annotated[
        list[str] | None,
        typer.Option(
            "--transformers", metavar="SPEC...", help="Load under these builds.  [default: 4.57 latest]"
        ),
    ] = None,
    packages: PackagesOption = None,
    no_verify: NoVerify = False,
) -> None:
    """Facts and findings for a tokenizer. Exit 0 sound, 1 an error finding, 2 if it could not be checked."""
    from tokcensus.builds.specs import DEFAULT_BUILDS
    from tokcensus.checking.labels import read_labels
    from tokcensus.checking.loads import RealLoads
    from tokcensus.checking.run import check_target
    from tokcensus.cli.check_text import print_check
    from tokcensus.sources.target import read_target

    check_specs(specs, packages, no_verify, takes_ranges=False)
    if specs and len(specs) > 2:
        raise TokcensusError(f"check compares two builds, not {len(specs)}; `tokcensus verify` takes more")
    labels = read_labels(like) if like else None
    read = read_target(target, exact=strict)
    for note in filter(None, [*read.notes, labels and labels.note]):
        warn(f"Note: {note}")
    loads = RealLoads(read, [] if no_verify else specs or DEFAULT_BUILDS, packages or ())
    result = check_target(read, loads, labels, lambda: _opened(store))
    if loads.problem:
        warn(f"Note: nothing was loaded, so only the rules that read files were checked: {loads.problem}")
    if form is TextFormat.json:
        print_json(result)
    else:
        print_check(result)

    findings = [finding for one in result.tokenizers for finding in one.findings]
    # Damage in a folder is a finding about it; a damaged single file leaves nothing to check.
    is_single = all(folder.reading == "single" for _, folder in read.folders)
    unusable = ("OVER_LIMIT", "UNREADABLE") if is_single else ("OVER_LIMIT",)
    if refused := next((finding for finding in findings if finding.code in unusable), None):
        raise TokcensusError(f"cannot check {target} fully: {refused.message}")
    if read.unread:
        raise TokcensusError(
            f"cannot check {target} fully: {read.unread[0].repo_id}: {read.unread[0].reason}"
        )
    failing = ("error", "warning") if strict else ("error",)
    has_flaw = any(one.notes or (one.like and one.like.missing) for one in result.tokenizers)
    if (strict and has_flaw) or any(finding.severity in failing for finding in findings):
        raise typer.Exit(1)
    # Whoever names the builds, or asks for a strict check, must not get a pass with no load.
    uncompared = next((one for one in result.tokenizers if not one.is_compared), None)
    if uncompared and (specs or (strict and not no_verify and not is_single)):
        why = loads.problem or uncompared.ids_change_reason
        raise TokcensusError(f"cannot check {target} fully: {why}. --no-verify checks its files alone")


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
