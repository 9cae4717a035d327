"""A question's result, and the rows of it that a figure shows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from tokcensus.derive.crawls import naming_failures
from tokcensus.files.records import digest
from tokcensus.query.catalog import Question, questions
from tokcensus.query.sql import Row
from tokcensus.query.survey import Survey
from tokcensus.report.comparability import note_on_changes, why_no_trend
from tokcensus.report.wording import is_unknown, observed_sentence, state_finding, subject
from tokcensus.store.manifest import Manifest
from tokcensus.store.parts import DamagedStoreError

_TOP_ROWS, _TOP_ROWS_OF_A_FRAME = 8, 20
# These plots draw every row.
_WHOLE_PLOTS = ("lines", "curve", "pairs")
_DRAWN_COLUMNS = ("answer", "repos", "repo_total", "repo_share")
_LONGEST_KEY = 100


@dataclass
class Answer:
    question: Question
    title: str
    sentence: str
    # Which crawl it describes.
    source: str
    columns: list[str] = field(default_factory=list)
    all_rows: list[Row] = field(default_factory=list)
    row_count: int = 0
    # What the figure shows: the top rows, and always "unknown" and the row that the title is about.
    rows: list[Row] = field(default_factory=list)
    subject: Row | None = None
    # How many repos real loads were made for. Empty if the question needs none.
    observed: str = ""
    companion: "Answer | None" = None
    note: str = ""

    @property
    def is_drawable(self) -> bool:
        """Whether it has rows, and the columns that the plots draw."""
        return (
            bool(self.rows)
            and has_shares(self.columns)
            and (self.question.plot != "lines" or bool(self.series))
        )

    @property
    def series(self) -> list[str]:
        """The answers that have more than one period. One point is no trend."""
        return [name for name, count in Counter(row["answer"] for row in self.rows).items() if count > 1]

    @property
    def whole_count(self) -> int:
        """More than `row_count` if the query itself gives only the top rows."""
        column = self.question.whole_count
        return self.rows[0][column] if column and self.rows else self.row_count

    def led_by(self, weight: str) -> "Answer":
        """The same answer ranked by another weight than repos, and without its finding."""
        by_repos = [row["repos"] for row in self.all_rows]
        if self.question.plot in _WHOLE_PLOTS or by_repos != sorted(by_repos, reverse=True):
            return replace(self, title=self.question.question)
        ranked = sorted(self.all_rows, key=lambda row: -(row.get(f"{weight}_share") or 0))
        rows = [row for at, row in enumerate(ranked) if at < len(self.rows) or is_unknown(row)]
        return replace(self, title=self.question.question, rows=rows, subject=rows[0])

    def with_fewer_rows(self, count: int) -> "Answer":
        """Keeps so many rows, among them the subject and then "unknown"."""
        ranked = sorted(
            range(len(self.rows)),
            key=lambda at: (self.rows[at] != self.subject, not is_unknown(self.rows[at])),
        )
        return replace(self, rows=[self.rows[at] for at in sorted(ranked[:count])])

    def label(self, row: Row) -> str:
        return f"{row['period']}: {row['answer']}" if self.question.plot == "lines" else str(row["answer"])


def row_key(label: str) -> str:
    """Names a row in a URL."""
    return label if len(label) <= _LONGEST_KEY else f"{label[:60]}…{digest(label)[:8]}"


def answer(survey: Survey, question: Question) -> Answer:
    try:
        with naming_failures(survey.source.root):
            survey.prepare(question.sql)
            result = survey.connection.execute(question.sql)
            columns, records = [column[0] for column in result.description], result.fetchall()
    except DamagedStoreError as error:  # of an older crawl, which must not block this one's report
        return Answer(question, question.question, f"Not available, because {error}", "")
    rows = [dict(zip(columns, record, strict=True)) for record in records]
    found = _answer_of(question, survey.manifest, columns, rows, _TOP_ROWS)
    if question.name == "trend" and not found.is_drawable:
        found.sentence = why_no_trend(survey)
    if question.members == "changes":
        found.note = note_on_changes(survey)
        if survey.previous is None:
            found.sentence, found.note = found.note, ""
    if question.companion and rows:
        found.companion = answer(survey, questions()[question.companion])
    if question.observed_by and rows:
        found.observed = observed_sentence(survey.lookup(question.observed_by)[0])
        found.sentence = f"{found.observed} {found.sentence}" if found.subject else found.observed
        found.title = (
            found.title if found.subject else f"{question.question} Unknown, with no real load to show it"
        )
    return found


def has_shares(columns: Sequence[str]) -> bool:
    return set(_DRAWN_COLUMNS) <= set(columns)


def own_answer(manifest: Manifest, columns: Sequence[str], rows: list[Row]) -> Answer:
    question = Question(
        *("own", "Share of each answer", "an answer", "more", 0, "repos"),
        finding="Share of each answer",
        when_empty="The frame has no rows.",
        focus=None,
        plot="lines" if "period" in columns and "tokenizers" not in columns else "bars",
        is_headline=False,
        is_featured=True,
        members=None,
        sql="",
    )
    found = _answer_of(question, manifest, list(columns), rows, _TOP_ROWS_OF_A_FRAME)
    if question.plot == "lines" and rows:  # whose caption is about the last period
        found.subject = max(rows, key=lambda row: (row["period"], row["repo_total"]))
    return replace(found, title=question.question)


def _answer_of(
    question: Question, manifest: Manifest, columns: list[str], rows: list[Row], top: int
) -> Answer:
    shown = rows if question.plot in _WHOLE_PLOTS else rows[:top]
    found = Answer(question, question.question, "", _source(manifest), columns, rows, len(rows), shown)
    if not rows:
        found.sentence = question.when_empty
    elif question.plot == "lines" and not found.series:
        found.sentence = "All its rows are of one period, so there is no trend to draw."
    elif found.is_drawable:
        found.note = question.note.format_map(rows[0])
        found.subject = subject(question, rows)
        found.title, found.sentence = state_finding(question, rows, found.subject)
        found.rows = [
            row
            for position, row in enumerate(rows)
            if position < top or row is found.subject or is_unknown(row) or question.plot in _WHOLE_PLOTS
        ]
    return found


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
