"""The command that checks one folder, file or repo."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokcensus.builds.specs import check_specs
from tokcensus.cli.loading import NoVerify
from tokcensus.cli.options import DEFAULT_STORE, PackagesOption, TextFormat, TextFormatOption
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
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 on warnings too, and 2 if it could not be loaded.")
    ] = False,
    like: Annotated[
        Path | None,
        typer.Option(
            metavar="LABELS", help="Say which keys of a JSON label or a metadata.jsonl have no tags."
        ),
    ] = None,
    base: Annotated[
        str | None,
        typer.Option(
            metavar="PATH_OR_REPO", help="Fail unless it is this tokenizer, or this plus some tokens."
        ),
    ] = None,
    ignored: Annotated[
        list[str] | None, typer.Option("--ignore", metavar="CODE...", help="Leave out these findings.")
    ] = None,
    is_verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Add the facts, `info` findings and unchecked rules.")
    ] = False,
    specs: Annotated[
        list[str] | None,
        typer.Option(
            "--transformers", metavar="SPEC...", help="Load under these builds.  [default: 4.57 latest]"
        ),
    ] = None,
    packages: PackagesOption = None,
    no_verify: NoVerify = False,
) -> None:
    """Is this tokenizer sound? Exit 0 if it passes, 1 on an error finding, 2 if it could not be checked."""
    from tokcensus.checking.run import CheckOptions, check_target
    from tokcensus.checking.wording import check_lines

    check_specs(specs, packages, no_verify, takes_ranges=False)
    options = CheckOptions(
        specs=[] if no_verify else specs or None,
        packages=packages or (),
        base=base,
        ignored=ignored or (),
        like=like,
        is_strict=strict,
    )
    result = check_target(target, options, lambda: _opened(store))
    if form is TextFormat.json:
        print_json(result)
    else:
        for line in check_lines(result, is_verbose=is_verbose):
            say(line)
    for note in result.input_notes:
        warn(f"Note: {note}")
    if result.verdict == "unchecked":
        raise TokcensusError(f"cannot check {target} fully: {result.reason}")
    raise typer.Exit(0 if result else 1)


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
