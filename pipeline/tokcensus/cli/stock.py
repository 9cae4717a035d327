"""The command that shows and refreshes the list of stock tokenizers."""

from pathlib import Path
from typing import Annotated

import typer

from tokcensus.cli.options import TableFormat, TableFormatOption
from tokcensus.cli.output import print_rows, warn
from tokcensus.errors import TokcensusError


def stock(
    repos: Annotated[
        list[str] | None, typer.Argument(metavar="[REPO...]", help="Only these. A refresh adds a new one.")
    ] = None,
    refreshes: Annotated[
        bool, typer.Option("--refresh", help="Read them from the Hub, and rewrite the list.")
    ] = False,
    copy: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", exists=True, help="With --refresh: read one REPO from this copy."),
    ] = None,
    form: TableFormatOption = TableFormat.table,
) -> None:
    """List the stock tokenizers, by whose vocabularies a tokenizer that declares no base gets one."""
    from tokcensus.sources.repo_names import parse_repo
    from tokcensus.stock.entries import StockTokenizer, stock_tokenizers, write_list
    from tokcensus.stock.refresh import from_copy, from_own_repo

    entries = {entry.repo_id.lower(): entry for entry in stock_tokenizers()}
    named = [parse_repo(repo).partition("@")[0] for repo in repos or ()]
    if copy and not (refreshes and len(named) == 1):
        raise TokcensusError("--copy goes with --refresh and one REPO")
    chosen = [entries.get(name.lower(), StockTokenizer(repo_id=name)) for name in named] or [
        *entries.values()
    ]
    if not refreshes and (unlisted := [name for name in named if name.lower() not in entries]):
        raise TokcensusError(f"{unlisted[0]} is not in the list; --refresh adds it")
    failures = 0
    for entry in chosen if refreshes else ():
        try:
            folder = copy and copy.absolute()
            read = from_copy(entry, str(folder), folder.name) if folder else from_own_repo(entry)
            entries[entry.repo_id.lower()] = read
            write_list(list(entries.values()))
        except TokcensusError as error:
            warn(f"{entry.repo_id} stays as it was: {error}")
            failures += 1
    shown = filter(None, (entries.get(entry.repo_id.lower()) for entry in chosen))
    rows = [(entry.repo_id, entry.variant, len(entry.tokens), entry.read_from) for entry in shown]
    print_rows(["repo_id", "variant", "tokens", "read_from"], rows, form)
    if failures:
        raise typer.Exit(1)
