"""The commands that ask a store a question."""

import sys
from dataclasses import asdict
from enum import StrEnum
from itertools import chain, groupby
from operator import attrgetter
from typing import Annotated

import typer

from tokcensus.cli.options import (
    DEFAULT_STORE,
    CoverOption,
    FindingOption,
    SnapshotOption,
    StoreOption,
    TableFormat,
    TableFormatOption,
    TextFormat,
    TextFormatOption,
    WhereOption,
    parse_share,
)
from tokcensus.cli.output import print_json, print_records, print_rows, say, warn
from tokcensus.errors import TokcensusError
from tokcensus.query import catalog
from tokcensus.report.formats import part_of, percent
from tokcensus.store.exports import Export
from tokcensus.store.layout import open_to_read


def sql(
    query: Annotated[str, typer.Argument(metavar="SQL_OR_QUERY_NAME")],
    store: StoreOption = DEFAULT_STORE,
    form: TableFormatOption = TableFormat.table,
    snapshot: SnapshotOption = None,
) -> None:
    """Run SQL over the views and named queries, or one of those by name. `-` reads standard input."""
    from tokcensus.query.survey import Survey, pinned_snapshot

    query = sys.stdin.read() if query == "-" else query
    survey = Survey(store, snapshot or pinned_snapshot(query))
    try:
        with survey.user_sql(query) as relation:
            if relation is not None:
                # A relation's own methods hold the whole result; only the connection streams it.
                columns, result = relation.columns, survey.connection.execute(relation.sql_query())
                print_rows(columns, chain.from_iterable(iter(lambda: result.fetchmany(2048), [])), form)
    finally:
        survey.connection.interrupt()  # or the exit waits for a query that nobody reads any more


def queries(form: TableFormatOption = TableFormat.table) -> None:
    """List the named queries."""
    rows = [(entry.name, entry.question, entry.grain) for entry in catalog.questions().values()]
    print_rows(["name", "question", "grain"], rows, form)


class ReferenceFormat(StrEnum):
    table = "table"
    json = "json"
    markdown = "markdown"


def rules(form: Annotated[ReferenceFormat, typer.Option("--format")] = ReferenceFormat.table) -> None:
    """List the rules that findings come from."""
    if form is ReferenceFormat.markdown:
        from tokcensus.report.templating import template

        print(template("rules.md").render(rules=catalog.rules().values()), end="")
    else:
        records = [asdict(rule) for rule in catalog.rules().values()]
        print_records(records, ["code", "severity", "checks"], TableFormat(form))


def columns(form: Annotated[ReferenceFormat, typer.Option("--format")] = ReferenceFormat.table) -> None:
    """List the columns of the public views, with their types and meanings."""
    from tokcensus.report.dictionary import public_views, rule_tables
    from tokcensus.report.templating import template

    if form is ReferenceFormat.markdown:
        print(template("columns.md").render(views=public_views(), rule_tables=rule_tables()), end="")
    else:
        rows = [(view.name, *column) for view in public_views() for column in view.columns]
        print_rows(["view", "column", "type", "meaning"], rows, TableFormat(form))


def diff(
    old: Annotated[str | None, typer.Argument(help="A snapshot id.  [default: the one before NEW]")] = None,
    new: Annotated[str | None, typer.Argument(help="A snapshot id.  [default: the latest]")] = None,
    store: StoreOption = DEFAULT_STORE,
    form: TableFormatOption = TableFormat.table,
) -> None:
    """What changed between two crawls."""
    from tokcensus.query.survey import Survey

    source = open_to_read(store)
    newer = source.manifest(new)
    if isinstance(source, Export):
        older = source.contents.previous
        if older and old not in (None, older.snapshot_id):
            raise TokcensusError(f"this export holds only the changes since {older.snapshot_id}")
    else:
        earlier = (
            manifest for manifest in reversed(source.manifests()) if manifest.sequence < newer.sequence
        )
        older = source.manifest(old) if old else next(earlier, None)
    if older is None:
        raise TokcensusError(f"a diff needs two crawls, and {store} holds only one")
    warn(f"From {older.summary}")
    warn(f"To   {newer.summary}")
    changes = Survey(source.root, newer.snapshot_id).changes_since(older)
    print_records(changes, ["change", "repo_id", "subfolder", "downloads", "detail"], form)


def impact(
    where: WhereOption = None,
    findings: FindingOption = None,
    cover: CoverOption = "100%",
    store: StoreOption = DEFAULT_STORE,
    form: TextFormatOption = TextFormat.text,
    snapshot: SnapshotOption = None,
) -> None:
    """How many repos a condition matches, and the fewest that cover its variants."""
    from tokcensus.query.impact import impact
    from tokcensus.query.survey import Survey

    if where is None and not findings:
        raise TokcensusError("say what to measure, with --where SQL or --finding CODE")
    share = parse_share(cover)
    survey = Survey(store, snapshot)
    result = impact(survey, where, findings or [], share)
    if form is TextFormat.json:
        print_json(result)
        return
    say(f"Crawl {survey.manifest.summary}")
    say(f"  repos     {part_of(result.repos, result.repo_total)}")
    say(f"  owners    {part_of(result.owners, result.owner_total)}")
    say(f"  downloads {part_of(result.downloads, result.download_total)}")
    if result.unchecked_repos:
        say(f"  Not checked for {result.unchecked_repos:,} more repos, which may match too.")
    for release, outcomes in groupby(result.outcomes, attrgetter("release")):
        counts = ", ".join(f"{row.outcome or 'unknown'} {row.repos:,}" for row in outcomes)
        say(f"  Repos under transformers {release}: {counts}")
    say()
    say(f"{len(result.representatives):,} of the {result.variants:,} variants among them:")
    rows = [
        (
            "@".join(filter(None, (row.repo_id, row.revision))),
            row.subfolder,
            row.repos,
            row.downloads,
            percent(row.covered_share),
        )
        for row in result.representatives
    ]
    print_rows(
        ["representative", "subfolder", "repos", "downloads", "covered so far"], rows, TableFormat.table
    )
