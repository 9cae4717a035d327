"""A question's result, with the title and sentence that state its finding."""

import io
from dataclasses import dataclass
from urllib.parse import urlsplit

from tokcensus.analysis.survey import Survey
from tokcensus.catalog import Question
from tokcensus.derive.crawls import naming_failures
from tokcensus.escaping import shortened
from tokcensus.report.formats import part_of, percent, write_csv
from tokcensus.sql import Row
from tokcensus.store.manifest import Manifest
from tokcensus.store.parts import DamagedStoreError

_TOP_ROWS = 8
WEIGHTS = {"repo": "repos", "tokenizer": "distinct tokenizers", "owner": "owners", "download": "downloads"}


@dataclass
class Answer:
    question: Question
    # What the figure shows: the top rows, and always "unknown" and the row that the title is about.
    rows: list[Row]
    row_count: int
    title: str
    sentence: str
    caption: str
    csv: str

    @property
    def is_drawable(self) -> bool:
        """A query that a user adds need not have the columns that the plots draw."""
        return not self.rows or {"answer", "repos", "repo_total", "repo_share"} <= self.rows[0].keys()


def answer(survey: Survey, question: Question) -> Answer:
    try:
        with naming_failures(survey.store):
            survey.prepare(question.sql)
            result = survey.connection.execute(question.sql)
            columns, records = [column[0] for column in result.description], result.fetchall()
    except DamagedStoreError as error:  # of an older crawl, which must not block this one's report
        return Answer(question, [], 0, question.question, f"Not available, because {error}", "", "")
    text = io.StringIO()
    write_csv(text, columns, records)
    rows = [
        row
        for position, record in enumerate(records)
        if (row := dict(zip(columns, record, strict=True))).get("answer", "")
        in ("unknown", question.focus or "unknown")
        or position < _TOP_ROWS
        or question.plot == "lines"
    ]
    found = Answer(
        question, rows, len(records), question.question, "", _source(survey.manifest), text.getvalue()
    )
    if not rows:
        found.sentence = question.when_empty
    elif found.is_drawable:
        _state_finding(found)
    return found


def weight_cells(row: Row) -> list[str]:
    return [part_of(row.get(f"{weight}s"), row.get(f"{weight}_total")) for weight in WEIGHTS]


def interval(row: Row) -> str:
    low, high = row.get("repo_share_low"), row.get("repo_share_high")
    return "" if low is None else f"{percent(low)} to {percent(high)}"


def _state_finding(found: Answer) -> None:
    question = found.question
    row = _subject(question, found.rows)
    label = shortened(str(row["answer"]), 60)
    is_tied = question.focus is None and sum(other["repos"] == row["repos"] for other in found.rows) > 1
    found.title = question.finding.format(
        answer=f"{label}, in a tie" if is_tied else label,
        share=percent(row["repo_share"]),
        period=row.get("period"),
    )
    parts = [
        part_of(
            row.get(f"{weight}s"), row[f"{weight}_total"], question.population if weight == "repo" else noun
        )
        for weight, noun in WEIGHTS.items()
        if row.get(f"{weight}_total") and row.get(f"{weight}s") is not None
    ]
    if bounds := interval(row):
        parts[0] += f", 95% interval {bounds}"
    found.sentence = f"“{label}”: {'; '.join(parts)}."
    unknown = next((other for other in found.rows if other["answer"] == "unknown" and other is not row), None)
    if unknown:
        found.sentence += f" Unknown for {unknown['repos']:,}."
        # The share is then only a floor, and a title is often quoted alone.
        if question.focus is not None:
            found.title += f"; unknown for {percent(unknown['repo_share'])}"
    cut = f"; top {len(found.rows)} of {found.row_count:,} rows" if found.row_count > len(found.rows) else ""
    found.caption = f"n = {row['repo_total']:,} {question.population}{cut}\n{found.caption}"


def _subject(question: Question, rows: list[Row]) -> Row:
    if question.focus is None:
        return rows[0]
    zeros = {f"{weight}s": 0 for weight in WEIGHTS} | {"repo_share": 0, "repo_share_low": None}
    absent = rows[0] | zeros | {"answer": question.focus}
    return next((row for row in reversed(rows) if row["answer"] == question.focus), absent)


def _source(manifest: Manifest) -> str:
    kind = {
        "census": "Census",
        "top": "Most downloaded repos",
        "sample": "Random sample",
        "named": "Repos chosen by name",
        "local": "Local files, not Hub figures",
        "constructed": "Constructed examples, not Hub figures",
    }[manifest.kind]
    if manifest.scope.authors:
        kind += " of chosen authors"
    if manifest.scope.endpoint:
        kind += f", {urlsplit(manifest.scope.endpoint).hostname}"
    return f"{kind}, {manifest.finished_at[:10]}" + ("" if manifest.is_complete else ". INCOMPLETE crawl")
