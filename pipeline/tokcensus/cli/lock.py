"""The command that pins what a tokenizer does."""

from typing import Annotated

import typer

from tokcensus.builds.specs import check_specs
from tokcensus.cli.options import PackagesOption, TextFormat, TextFormatOption, TextsOption
from tokcensus.cli.output import print_result
from tokcensus.errors import TokcensusError


def lock(
    folder: Annotated[str, typer.Argument(metavar="PATH")] = ".",
    checks: Annotated[
        bool, typer.Option("--check", help="Hold the folder against its lock, and write nothing.")
    ] = False,
    specs: Annotated[
        list[str] | None,
        typer.Option(
            "--transformers", metavar="SPEC", help="The build.  [default: the current environment's]"
        ),
    ] = None,
    texts: TextsOption = None,
    packages: PackagesOption = None,
    form: TextFormatOption = TextFormat.text,
) -> None:
    """Write tokenizer.lock, or check it. Exit 1 on a difference, 2 if it could not be checked."""
    from tokcensus.comparison.user_texts import distinct_texts, read_texts
    from tokcensus.lock.run import check_lock, write_lock

    if specs and len(specs) > 1:
        raise TokcensusError(f"lock takes one build, not {' and '.join(specs)}. Put the folder first")
    check_specs(specs, packages, takes_ranges=False)
    own_texts = distinct_texts(read_texts(texts)) if texts else None
    result = (check_lock if checks else write_lock)(
        folder, specs[0] if specs else None, packages or (), own_texts
    )
    print_result(result, form)
    raise typer.Exit(int(result.verdict == "differs"))
