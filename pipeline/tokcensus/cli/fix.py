"""The command that repairs a tokenizer."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokcensus.cli.options import TextFormat, TextFormatOption, TextsOption
from tokcensus.cli.output import print_json, warn
from tokcensus.errors import TokcensusError

if TYPE_CHECKING:
    from tokcensus.fix.outcome import Repair
    from tokcensus.fix.sources import Subject


def fix(
    target: Annotated[str, typer.Argument(metavar="PATH_OR_REPO")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the tokenizer files and configs here.")
    ] = None,
    in_place: Annotated[
        bool, typer.Option("--in-place", help="Change the folder itself, and keep a backup in it.")
    ] = False,
    unsafe: Annotated[
        bool,
        typer.Option("--unsafe", help="Also make edits that change behaviour on purpose, or are unproved."),
    ] = False,
    reference: Annotated[
        str | None,
        typer.Option(metavar="VERSION", help="The release of transformers that the model was trained with."),
    ] = None,
    texts: TextsOption = None,
    store: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Look in this store for a repo that has a missing file."),
    ] = None,
    form: TextFormatOption = TextFormat.text,
) -> None:
    """Repair a tokenizer so that transformers 4.57 and 5 both give the ids it was trained with.

    It shows the diff and writes nothing, unless given --out or --in-place. Exit 1 if a fault remains.
    """
    from tokcensus.analysis.advice import SUGGESTED_OUT
    from tokcensus.analysis.survey import Survey
    from tokcensus.cli.fix_text import print_ending, print_repair
    from tokcensus.fix.sources import read_subjects
    from tokcensus.fix.summary import has_fault, summarize
    from tokcensus.fix.uploading import pull_request
    from tokcensus.fix.writing import refuse_cache, write_in_place, write_out
    from tokcensus.verify.samples import read_texts

    if out and in_place:
        raise TokcensusError("--out and --in-place do not go together")
    if out and out.exists() and not out.is_dir():
        raise TokcensusError(f"--out takes a folder, and {out} is a file")
    user_texts, survey = read_texts(texts) if texts else [], Survey(store) if store else None
    _finish_earlier_runs(Path(target), in_place)
    subjects, notes = read_subjects(target, out)
    for note in notes:
        warn(f"Note: {note}")
    if out:
        refuse_cache(out, "name another folder")
    for subject in subjects if in_place else ():
        if subject.where.on_disk is None:
            raise TokcensusError(f"{target} is on the Hub, and fix never uploads; use --out DIR")
        refuse_cache(subject.where.on_disk, "use --out DIR")

    repairs, summaries = [], []
    for repair in _repairs(subjects, reference, unsafe, user_texts):
        repairs.append(repair)
        summaries.append(summarize(repair, survey))
        if form is TextFormat.text:
            print_repair(summaries[-1])
    writable = [
        (repair, summary)
        for repair, summary in zip(repairs, summaries, strict=True)
        if repair.status in ("sound", "repaired", "partial")
        or (repair.status == "unproved" and (unsafe if repair.edits else not has_fault(summary)))
    ]
    if out:
        write_out({out / repair.subject.where.place: repair.files for repair, _ in writable})
    for repair, summary in writable:
        folder = repair.subject.where.on_disk
        if out:
            summary["written_to"] = str(out / repair.subject.where.place)
        elif in_place and folder and repair.edits:
            summary["backup"] = str(write_in_place(folder, repair.subject.files, repair.files))
            summary["written_to"] = str(folder)

    for_hub: dict[str, list[Repair]] = {}
    for repair, _ in writable:
        if repair.edits and repair.subject.where.hub_name:
            for_hub.setdefault(repair.subject.where.repo.repo_id, []).append(repair)
    requests = [pull_request(group, out or Path(SUGGESTED_OUT)) for group in for_hub.values()]
    is_asked_to_write = bool(out or in_place)
    if form is TextFormat.json:
        print_json(summaries[0] | {"other_tokenizers": summaries[1:], "pull_requests": requests})
    else:
        options = [*["--unsafe"] * unsafe, *(["--reference", reference] if reference else [])]
        options += ["--texts", str(texts)] if texts else []
        command = shlex.join(["tokcensus", "fix", target, *options])
        is_local = all(subject.where.hub_name is None for subject in subjects)
        how = f"{command} {'--in-place' if is_local else f'--out {SUGGESTED_OUT}'}"
        print_ending(summaries, None if is_asked_to_write else how, requests)
    if any(map(has_fault, summaries)) or (is_asked_to_write and len(writable) < len(repairs)):
        raise typer.Exit(1)


def _finish_earlier_runs(target: Path, in_place: bool) -> None:
    """A folder that is half repaired must not become the reference."""
    from tokcensus.fix.writing import finish, unfinished_repairs

    for backup in list(unfinished_repairs(target)):
        if not in_place:
            raise TokcensusError(
                f"a repair of {backup.parents[1]} was cut short; run fix with --in-place to finish it"
            )
        finish(backup)
        warn(f"Note: finished a repair that was cut short. The old files are in {backup}.")


def _repairs(
    subjects: list[Subject], reference: str | None, unsafe: bool, texts: Sequence[str]
) -> Iterable[Repair]:
    from tokcensus.cli.verify import prepare_builds
    from tokcensus.fix.choosing import current_versions, full_version
    from tokcensus.fix.repair import Wishes, repair_all
    from tokcensus.fix.unproved import propose

    named = reference and full_version(reference)
    own = prepare_builds([named]) if named and named not in current_versions() else []
    try:
        builds = prepare_builds(current_versions())
    except TokcensusError as error:
        return [propose(subject, str(error), is_unsafe=unsafe, named=named) for subject in subjects]
    distinct = list({build.label: build for build in [*own, *builds]}.values())
    return repair_all(subjects, distinct, Wishes(unsafe, own[0].label if own else named, texts))
