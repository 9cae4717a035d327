"""The command that finds a checkpoint by its fields."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokcensus.cli.options import DEFAULT_STORE, SnapshotOption, StoreOption, TextFormat, TextFormatOption
from tokcensus.cli.output import print_json, say, say_wrapped, warn
from tokcensus.report.formats import location, percent

if TYPE_CHECKING:
    from tokcensus.query.search import Match

_MOST_FIELDS_SHOWN = 60


def search(
    fields: Annotated[list[str] | None, typer.Argument(metavar="FIELD...")] = None,
    like: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Take the fields from a JSON label or a metadata.jsonl."),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="Schemas to show.")] = 10,
    store: StoreOption = DEFAULT_STORE,
    form: TextFormatOption = TextFormat.text,
    snapshot: SnapshotOption = None,
) -> None:
    """Rank checkpoints by how well their tags cover the wanted fields. Broken ones come last."""
    from tokcensus.checking.labels import read_labels
    from tokcensus.query.search import search
    from tokcensus.query.survey import Survey

    labels = read_labels(like) if like else None
    if labels and labels.note:
        warn(f"Note: {labels.note}")
    survey = Survey(store, snapshot)
    typed = (name for field in fields or [] for name in field.split(","))
    rows = search(survey, [*typed, *(labels.keys if labels else [])], limit)
    if form is TextFormat.json:
        print_json(rows)
        return
    if not rows:
        say(f"No checkpoint has any of these fields in crawl {survey.manifest.summary}")
    for rank, row in enumerate(rows, 1):
        _print_match(rank, row)
    if usable := next((row for row in rows if row.usage), None):
        say()
        say(f"To use {location(usable.repo_id, usable.subfolder)}:")
        for line in (usable.usage or "").split("\n"):
            say(f"    {line}".rstrip())


def _print_match(rank: int, row: "Match") -> None:
    share = f"{percent(row.coverage)} of the wanted fields, among its {row.field_count}"
    name = location(row.repo_id, row.subfolder)
    say(f"{rank}. {name}: {'broken, though it has ' if row.is_broken else ''}{share}")
    matched = (a if a == b else f"{a} (as {b})" for a, b in zip(row.matched, row.matched_as, strict=True))
    unshown = row.field_count - _MOST_FIELDS_SHOWN
    prompt = row.task_prompt or "unknown"
    details: dict[str, object] = {
        "matched": ", ".join(matched),
        "missing": ", ".join(row.missing),
        "fields": ", ".join(row.fields[:_MOST_FIELDS_SHOWN]) + f" and {unshown:,} more" * (unshown > 0),
        "prompt": f"no prompt; {prompt} is only the start token" if row.is_prompt_bare else prompt,
        "outcome": ", ".join(f"{o.outcome or 'unknown'} under {o.transformers}" for o in row.outcomes),
        "errors": ", ".join(row.errors),
        "licence": row.license or "not stated",
        "downloads": "" if row.downloads is None else f"{row.downloads:,}",
        "link": row.link,
        "same tags": row.repos > 1 and f"{row.repos - 1:,} more, such as {', '.join(row.same_schema[:2])}",
    }
    for label, text in details.items():
        if text:
            say_wrapped(f"   {label:<11}", str(text))
