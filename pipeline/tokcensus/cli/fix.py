"""The command that repairs a tokenizer."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokcensus.cli.options import PackagesOption, TextFormat, TextFormatOption, TextsOption
from tokcensus.cli.output import print_json, say, warn
from tokcensus.errors import TokcensusError

if TYPE_CHECKING:
    from tokcensus.fix.outcome import Repair
    from tokcensus.fix.sources import Subject
    from tokcensus.query.sql import Row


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
    packages: PackagesOption = None,
    store: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Look in this store for a repo that has a missing file."),
    ] = None,
    form: TextFormatOption = TextFormat.text,
) -> None:
    """Repair a tokenizer so that transformers 4.57 and 5 both give the ids it was trained with.

    It shows the diff and writes nothing, unless given --out or --in-place. Exit 1 if a fault remains.
    """
    from tokcensus.check.advice import SUGGESTED_OUT
    from tokcensus.cli.fix_text import print_ending, print_repair
    from tokcensus.cli.loading import check_specs
    from tokcensus.compare.user_texts import read_texts
    from tokcensus.fix.sources import read_subjects
    from tokcensus.fix.summary import has_fault, summarize
    from tokcensus.fix.writing import refuse_cache
    from tokcensus.query.survey import Survey

    if out and in_place:
        raise TokcensusError("--out and --in-place do not go together")
    if out and out.exists() and not out.is_dir():
        raise TokcensusError(f"--out takes a folder, and {out} is a file")
    check_specs([], packages)
    user_texts, survey = read_texts(texts) if texts else [], Survey(store) if store else None
    _finish_earlier_runs(Path(target), in_place)
    subjects, notes = read_subjects(target, out, in_place=in_place)
    for note in notes:
        warn(f"Note: {note}")
    if out:
        refuse_cache(out, "name another folder")
    for subject in subjects if in_place else ():
        if subject.where.on_disk is None:
            raise TokcensusError(f"{target} is on the Hub, and fix never uploads; use --out DIR")
        refuse_cache(subject.where.on_disk, "use --out DIR")

    repairs, summaries = [], []
    for repair in _repairs(subjects, reference, unsafe, user_texts, packages):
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
    tell = say if form is TextFormat.text else warn
    if out:
        _write_out(writable, out, tell)
    elif in_place:
        _write_in_place([(repair, summary) for repair, summary in writable if repair.edits], tell)

    requests = _pull_requests([repair for repair, _ in writable], out or Path(SUGGESTED_OUT))
    is_asked_to_write = bool(out or in_place)
    if form is TextFormat.json:
        print_json(summaries[0] | {"other_tokenizers": summaries[1:], "pull_requests": requests})
    else:
        options = [*["--unsafe"] * unsafe, *(["--reference", reference] if reference else [])]
        options += ["--texts", str(texts)] if texts else []
        options += ["--with", *packages] if packages else []
        command = shlex.join(["tokcensus", "fix", target, *options])
        is_local = all(subject.where.hub_name is None for subject in subjects)
        how = f"{command} {'--in-place' if is_local else f'--out {SUGGESTED_OUT}'}"
        print_ending(summaries, None if is_asked_to_write else how, requests)
    if unchecked := [summary for summary in summaries if summary["status"] == "unchecked"]:
        first = f"{unchecked[0]['repo_id']}: {unchecked[0]['reason']}"
        raise TokcensusError(f"not checked: {len(unchecked):,} of {len(summaries):,}, such as {first}")
    if any(map(has_fault, summaries)) or (is_asked_to_write and len(writable) < len(repairs)):
        raise typer.Exit(1)


def _write_out(writable: list[tuple[Repair, Row]], out: Path, tell: Callable[[str], None]) -> None:
    from tokcensus.fix.destinations import destinations
    from tokcensus.fix.writing import write_out

    folders = destinations(
        [repair for repair, _ in writable], lambda repair: out / repair.subject.where.place
    )

    def on_written(folder: Path) -> None:
        old, new = folders[folder]
        tell(f"Wrote {'an unchanged copy' if old == new else 'the repair'} to {folder}")

    write_out({folder: files.new for folder, files in folders.items()}, on_written)
    for repair, summary in writable:
        summary["written_to"] = str(out / repair.subject.where.place)


def _write_in_place(edited: list[tuple[Repair, Row]], tell: Callable[[str], None]) -> None:
    """Each folder is reported as soon as it is written, since a later one may stop the run."""
    from tokcensus.fix.destinations import destinations
    from tokcensus.fix.writing import write_in_place

    def folder_of(repair: Repair) -> Path:
        assert repair.subject.where.on_disk is not None
        return repair.subject.where.on_disk

    backups: dict[Path, Path] = {}  # by the real folder, which links may lead to more than once
    for folder, (old, new) in destinations([repair for repair, _ in edited], folder_of).items():
        if old != new and folder.resolve() not in backups:
            backup = backups[folder.resolve()] = write_in_place(folder, old, new)
            changed = ", ".join(name for name in sorted(new) if old.get(name) != new[name])
            tell(f"Wrote the repair to {folder} ({changed}); the old files are in {backup}")
            sys.stdout.flush()
    for repair, summary in edited:
        backup_folder = backups.get(folder_of(repair).resolve())
        summary |= {"written_to": str(folder_of(repair)), "backup": backup_folder and str(backup_folder)}


def _pull_requests(repairs: list[Repair], out: Path) -> list[dict[str, str]]:
    from tokcensus.fix.uploading import pull_request
    from tokcensus.hub.upload_command import NO_OWNER

    by_repo: dict[str, list[Repair]] = {}
    for repair in repairs:
        if repair.edits and repair.subject.where.hub_name:
            by_repo.setdefault(repair.subject.where.repo.repo_id, []).append(repair)
    requests = []
    for group in by_repo.values():
        if request := pull_request(group, out):
            requests.append(request)
        else:
            warn(f"Note: {NO_OWNER.format(name=group[0].subject.where.hub_name)}")
    return requests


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
    subjects: list[Subject],
    reference: str | None,
    unsafe: bool,
    texts: Sequence[str],
    packages: list[str] | None,
) -> Iterator[Repair]:
    from tokcensus.cli.loading import prepare_builds
    from tokcensus.fix.choosing import current_versions, full_version
    from tokcensus.fix.outcome import Repair
    from tokcensus.fix.repair import FixOptions, repair_all
    from tokcensus.fix.unproved import propose

    usable = [subject for subject in subjects if not subject.problem]
    named = reference and full_version(reference)
    own = prepare_builds([named], packages) if named and named not in current_versions() else []
    try:
        builds = prepare_builds(current_versions(), packages)
    except TokcensusError as error:
        yield from (propose(subject, str(error), is_unsafe=unsafe, named=named) for subject in usable)
    else:
        distinct = list({build.label: build for build in [*own, *builds]}.values())
        yield from repair_all(usable, distinct, FixOptions(unsafe, own[0].label if own else named, texts))
    yield from (Repair(subject, "unchecked", subject.problem) for subject in subjects if subject.problem)
