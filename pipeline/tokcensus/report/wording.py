"""Puts a question's result into a title and a sentence, for the terminal and both reports alike."""

import re
from collections import defaultdict

from tokcensus.escaping import shortened
from tokcensus.query.catalog import Question
from tokcensus.query.sql import Row
from tokcensus.report.formats import counted, part_of, percent

WEIGHTS = {"repo": "repos", "tokenizer": "distinct tokenizers", "owner": "owners", "download": "downloads"}
_LEADERS = 3


def is_unknown(row: Row) -> bool:
    return row["answer"] in ("unknown", "(base unknown)")


def population(question: Question, row: Row) -> str:
    """What a row's share is out of. Each trait of a trend has its own."""
    return str(row.get("population", question.population))


def subject(question: Question, rows: list[Row]) -> Row | None:
    """The row that the title is about; None if no row says anything."""
    told = [row for row in rows if not _is_absence(question, row)]
    if not told:
        return None
    if question.focus is None:
        return next((row for row in told if row.get("is_subject")), told[0])
    zeros = {f"{weight}s": 0 for weight in WEIGHTS} | {"repo_share": 0, "repo_share_low": None}
    absent = rows[0] | zeros | {"answer": question.focus}
    return next((row for row in reversed(rows) if row["answer"] == question.focus), absent)


def state_finding(question: Question, rows: list[Row], row: Row | None) -> tuple[str, str]:
    if row is None:
        return question.question, _counts(question, rows[0])
    shares = defaultdict(
        lambda: percent(0), {other["answer"]: percent(other["repo_share"]) for other in rows}
    )
    told = [other for other in rows if not _is_absence(question, other)]
    title = question.finding.format_map(
        row
        | {"answer": _label(row), "share": percent(row["repo_share"]), "shares": shares}
        | {"leaders": _leaders(told), "counted_repos": counted(row["repos"], "repo")}
    )
    is_of_one_answer = question.focus is None and "{answer}" in question.finding and "is_subject" not in row
    if is_of_one_answer and (ties := sum(other["repos"] == row["repos"] for other in told) - 1):
        title += f", in a tie with {ties:,} more"
    sentence = _counts(question, row)
    absences = [other for other in rows if _is_absence(question, other)]
    unknown = next((other for other in absences if is_unknown(other)), None)
    if unknown:
        sentence += f" Unknown for {unknown['repos']:,}."
    # A title is often quoted alone. With a focus, its share is only a floor; without, more may be lacking.
    larger = (other for other in absences if other["repos"] >= row["repos"])
    if lacking := unknown if question.focus else next(larger, None):
        label = _label(lacking).strip("()") if lacking is unknown else f"“{_label(lacking)}”"
        title += f"; {label} for {percent(lacking['repo_share'])}"
    return title, sentence


def observed_sentence(observed: Row) -> str:
    """Says how much was observed, from the row of the lookup `observed_share` or `observed_timelines`."""
    if observed.get("basis") == "predicted":
        return (
            "An earlier tokcensus predicted this from the files, except where it had made real loads. "
            "It took only English prose for ordinary text."
        )
    downloads = (
        ""
        if observed["download_share"] is None
        else f", with {percent(observed['download_share'])} of the downloads"
    )
    count = observed.get("english_only_repos")
    older = f" For {count:,} of them, an earlier tokcensus tried English prose only." if count else ""
    count = observed.get("repos_with_gaps")
    gaps = f" For {count:,} of them, the result under some release is unknown." if count else ""
    share = f"{observed['repos']:,} of {observed['repo_total']:,} repos{downloads}"
    return f"Observed by real loads: {share}.{older}{gaps}"


def weight_cells(row: Row) -> list[str]:
    return [part_of(row.get(f"{weight}s"), row.get(f"{weight}_total")) for weight in WEIGHTS]


def interval(row: Row) -> str:
    low, high = row.get("repo_share_low"), row.get("repo_share_high")
    return "" if low is None else f"{percent(low)} to {percent(high)}"


def _is_absence(question: Question, row: Row) -> bool:
    return bool(re.fullmatch(question.absent, str(row["answer"])))


def _label(row: Row) -> str:
    return shortened(str(row["answer"]), 110)


def _leaders(rows: list[Row]) -> str:
    *others, last = (f"“{shortened(str(row['answer']), 30)}”" for row in rows[:_LEADERS])
    ties = sum(row["repos"] == rows[:_LEADERS][-1]["repos"] for row in rows[_LEADERS:])
    names = f"{', '.join(others)} and {last}" if others else f"{last} and no other"
    return names + (f", in a tie with {ties:,} more" if ties else "")


def _counts(question: Question, row: Row) -> str:
    parts = [
        part_of(
            row.get(f"{weight}s"),
            row[f"{weight}_total"],
            population(question, row) if weight == "repo" else noun,
        )
        for weight, noun in WEIGHTS.items()
        if row.get(f"{weight}_total") and row.get(f"{weight}s") is not None
    ]
    if bounds := interval(row):
        parts[0] += f", 95% interval {bounds}"
    return f"“{_label(row)}”: {'; '.join(parts)}."
