"""The command that compares two tokenizers."""

from typing import Annotated

import typer

from tokcensus.builds.specs import check_specs
from tokcensus.cli.options import PackagesOption, TextFormat, TextFormatOption, TextsOption
from tokcensus.cli.output import print_result


def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="A folder, a repo id or repo@revision.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The same.")],
    specs: Annotated[
        list[str] | None,
        typer.Option(
            "--transformers",
            metavar="SPEC [SPEC]",
            help="One build for both, or one for each.  [default: the current environment's, or latest]",
        ),
    ] = None,
    texts: TextsOption = None,
    packages: PackagesOption = None,
    form: TextFormatOption = TextFormat.text,
) -> None:
    """Is B the same as A, A plus some tokens, or different? Exit 1 if different, 2 if not compared."""
    from tokcensus.comparison.user_texts import distinct_texts, read_texts
    from tokcensus.side_by_side.run import compare_targets

    check_specs(specs, packages, takes_ranges=False)
    result = compare_targets(
        a, b, specs or (), packages or (), distinct_texts(read_texts(texts)) if texts else ()
    )
    print_result(result, form)
    raise typer.Exit(0 if result else 1)
