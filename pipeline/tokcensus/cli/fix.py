"""The command that repairs a tokenizer."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokcensus.builds.specs import check_specs
from tokcensus.cli.options import PackagesOption, TextFormat, TextFormatOption, TextsOption
from tokcensus.cli.output import print_json, say, warn
from tokcensus.errors import TokcensusError

if TYPE_CHECKING:
    from tokcensus.builds.environments import Build
    from tokcensus.builds.series import BuildSeries
    from tokcensus.fix.result import PullRequest, Repair


def fix(
    target: Annotated[str, typer.Argument(metavar="PATH_OR_REPO")],
    specs: Annotated[
        list[str] | None,
        typer.Option(
            "--target",
            metavar="SPEC...",
            help="The builds that you will run, or a range such as 5.0..latest.  [default: 4.57 latest]",
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the tokenizer files and configs here.")
    ] = None,
    in_place: Annotated[
        bool, typer.Option("--in-place", help="Change the folder itself, and keep a backup in it.")
    ] = False,
    unsafe: Annotated[
        bool,
        typer.Option("--unsafe", help="Also make edits that change behaviour on purpose, or are guesses."),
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
    """Repair a tokenizer so that the releases of transformers that you run give the ids it was trained with.

    It shows the diff and writes nothing, unless given --out or --in-place. Exit 1 if a fault remains.
    """
    from msgspec.structs import asdict

    from tokcensus.checking.advice import SUGGESTED_OUT
    from tokcensus.cli.fix_text import print_ending, print_repair
    from tokcensus.comparison.user_texts import distinct_texts, read_texts
    from tokcensus.fix.options import FixOptions, in_order
    from tokcensus.fix.result import FixResult
    from tokcensus.fix.run import repair_all
    from tokcensus.fix.sources import read_sources
    from tokcensus.fix.writing import refuse_cache
    from tokcensus.query.survey import Survey

    if out and in_place:
        raise TokcensusError("--out and --in-place do not go together")
    if out and out.exists() and not out.is_dir():
        raise TokcensusError(f"--out takes a folder, and {out} is a file")
    check_specs([reference] if reference else [], packages, takes_ranges=False)
    check_specs(specs, None)
    user_texts, survey = distinct_texts(read_texts(texts)) if texts else [], Survey(store) if store else None
    _finish_earlier_runs(Path(target), in_place)
    sources, notes = read_sources(target, out, in_place=in_place)
    for note in notes:
        warn(f"Note: {note}")
    if out:
        refuse_cache(out, "name another folder")
    for source in sources if in_place else ():
        if source.where.on_disk is None:
            raise TokcensusError(f"{target} is on the Hub, and fix never uploads; use --out DIR")
        refuse_cache(source.where.on_disk, "use --out DIR")

    pair, targets, named = _builds(specs, reference, packages or [])
    wanted = FixOptions(pair, in_order(targets.builds), named, unsafe, user_texts, targets.from_ranges)
    repairs = []
    for repair in repair_all(sources, wanted, survey):
        repairs.append(repair)
        if form is TextFormat.text:
            print_repair(repair.result)
    results = [repair.result for repair in repairs]
    writable = [repair for repair in repairs if repair.result.is_proved or repair.result.edits]
    tell = say if form is TextFormat.text else warn
    if out:
        _write_out(writable, out, tell)
    elif in_place:
        _write_in_place([repair for repair in writable if repair.result.edits], tell)

    requests = _pull_requests(writable, out or Path(SUGGESTED_OUT))
    if form is TextFormat.json:
        print_json(FixResult(**asdict(results[0]), other_tokenizers=results[1:], pull_requests=requests))
    else:
        options = [*["--unsafe"] * unsafe, *(["--reference", reference] if reference else [])]
        options += ["--texts", str(texts)] if texts else []
        options += ["--target", *specs] if specs else []
        options += ["--with", *packages] if packages else []
        command = shlex.join(["tokcensus", "fix", target, *options])
        is_local = all(source.where.hub_name is None for source in sources)
        how = f"{command} {'--in-place' if is_local else f'--out {SUGGESTED_OUT}'}"
        print_ending(results, None if out or in_place else how, requests)
    if unchecked := [result for result in results if result.status == "unchecked"]:
        first = f"{unchecked[0].repo_id}: {unchecked[0].reason}"
        raise TokcensusError(f"not checked: {len(unchecked):,} of {len(results):,}, such as {first}")
    if targets.unavailable:
        labels, reason = ", ".join(sorted(targets.unavailable)), min(targets.unavailable.values())
        raise TokcensusError(f"nothing is proved under {labels}: {reason}")
    if any(result.has_fault for result in results):
        raise typer.Exit(1)


def _builds(
    specs: list[str] | None, reference: str | None, packages: list[str]
) -> tuple[list[Build], BuildSeries, Build | None]:
    """The default pair, the targets, and the build that --reference names."""
    from tokcensus.builds.environments import prepare
    from tokcensus.builds.series import prepare_series
    from tokcensus.builds.specs import DEFAULT_BUILDS
    from tokcensus.fix.reference import build_named

    if specs and reference:  # the default pair then has no part, and may not even install
        targets = prepare_series(specs, packages, may_be_offline=True)
        return [], targets, prepare(reference, packages, may_be_offline=True)
    pair = prepare_series(DEFAULT_BUILDS, packages, may_be_offline=True)
    targets = prepare_series(specs, packages, may_be_offline=True) if specs else pair
    if reference is None:
        return pair.builds, targets, None
    named = build_named(reference, pair.builds) or prepare(reference, packages, may_be_offline=True)
    return pair.builds, targets, named


def _write_out(repairs: list[Repair], out: Path, tell: Callable[[str], None]) -> None:
    from tokcensus.fix.writing import by_folder, write_out

    placed = [(out / repair.source.where.place, repair) for repair in repairs]
    folders = by_folder(placed)

    def on_written(folder: Path) -> None:
        old, new = folders[folder]
        tell(f"Wrote {'an unchanged copy' if old == new else 'the repair'} to {folder}")

    write_out({folder: new for folder, (_, new) in folders.items()}, on_written)
    for folder, repair in placed:
        repair.result.written_to = str(folder)


def _write_in_place(repairs: list[Repair], tell: Callable[[str], None]) -> None:
    """Each folder is reported as soon as it is written, since a later one may stop the run."""
    from tokcensus.fix.edits import changed_names
    from tokcensus.fix.writing import by_folder, write_in_place

    placed = [(folder, repair) for repair in repairs if (folder := repair.source.where.on_disk)]
    backups: dict[Path, str] = {}  # by the real folder, which links may lead to more than once
    for folder, (old, new) in by_folder(placed).items():
        if old != new and folder.resolve() not in backups:
            backup = backups[folder.resolve()] = str(write_in_place(folder, old, new))
            changed = ", ".join(changed_names(old, new))
            tell(f"Wrote the repair to {folder} ({changed}); the old files are in {backup}")
            sys.stdout.flush()
    for folder, repair in placed:
        repair.result.written_to, repair.result.backup = str(folder), backups.get(folder.resolve())


def _pull_requests(repairs: list[Repair], out: Path) -> list[PullRequest]:
    from tokcensus.fix.pull_request import pull_request
    from tokcensus.hub.upload_command import NO_OWNER

    by_repo: dict[str, list[Repair]] = {}
    for repair in repairs:
        if repair.result.edits and repair.source.where.hub_name:
            by_repo.setdefault(repair.result.repo_id, []).append(repair)
    requests = []
    for group in by_repo.values():
        where = group[0].source.where
        if request := pull_request(where, [repair.result for repair in group], out):
            requests.append(request)
        else:
            warn(f"Note: {NO_OWNER.format(name=where.hub_name)}")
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
