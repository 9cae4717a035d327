"""Reads the rules and questions from their SQL files, whose header comments describe them."""

import difflib
import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tokcensus.errors import TokcensusError
from tokcensus.resources import resource

_HEADER_FIELD = re.compile(r"^-- ([A-Z][a-z]+): (.*(?:\n--   .*)*)", re.MULTILINE)
_ABSENT = "unknown|not declared|not verified|no fields|unset"

CHAPTERS = {
    "extra_ids": "extra_ids",
    "sentinels": "Sentinel order",
    "tags": "Custom tags",
    "donut": "Donut schemas",
    "compatibility": "Compatibility",
    "lineage": "Bases, origins and copies",
    "time": "Change over time",
    "coverage": "Coverage",
    "more": "Further questions",
}


@dataclass(frozen=True)
class Rule:
    code: str
    checks: str
    severity: str
    affects: str
    remedy: str
    sql: str
    # `safe` or `unsafe`, if `fix` has an edit for it.
    fix: str | None = None

    @property
    def needs_base(self) -> bool:
        return re.search(r"(FROM|JOIN) bases\b", self.sql) is not None


@dataclass(frozen=True)
class Question:
    name: str
    question: str
    grain: str
    chapter: str
    order: int
    population: str
    finding: str
    when_empty: str
    focus: str | None
    plot: str
    is_headline: bool
    # Shown in full; the others are folded under their finding.
    is_featured: bool
    # The lookup that gives the repos of each row, if the query's own `answers` does not; or `changes`.
    members: str | None
    sql: str
    # A pattern for the answers that only say what is lacking. They are never what a title is about.
    absent: str = _ABSENT
    # The column that says how many rows there would be, if the query gives only the top ones.
    whole_count: str | None = None
    # If its answers come from real loads: the lookup that says how much of the crawl was loaded.
    observed_by: str | None = None
    # Another question, whose top rows its plot draws too.
    companion: str | None = None
    # What a reader must know to read the figure rightly. It may use the columns of its rows.
    note: str = ""
    # It is a headline only if this other one has nothing to say.
    stands_in_for: str | None = None


@dataclass(frozen=True)
class Lookup:
    """A query that serves a command. It takes parameters, and the tables named in `given`."""

    given: list[str]
    sql: str

    def over(self, queries: Mapping[str, str]) -> str:
        """The SQL, with each table that it is given defined by one of these queries."""
        tables = ", ".join(f"{name} AS ({queries[name]})" for name in self.given)
        return f"WITH {tables} FROM (\n{self.sql}\n)" if tables else self.sql


@functools.cache
def rules() -> dict[str, Rule]:
    found = {}
    for path in _files("rules"):
        header, sql = _read(path)
        code = path.stem.upper()
        checks, severity, affects, remedy = (header[k] for k in ("Checks", "Severity", "Affects", "Remedy"))
        found[code] = Rule(code, checks, severity, affects, remedy, sql, header.get("Fix"))
    return found


@functools.cache
def questions() -> dict[str, Question]:
    """The named queries, in the report's order."""
    found = []
    for path in _files("questions"):
        header, sql = _read(path)
        found.append(
            Question(
                name=path.stem,
                question=header["Question"],
                grain=header["Grain"],
                chapter=header.get("Chapter", "more"),
                order=int(header.get("Order", 99)),
                population=header.get("Population", "repos"),
                finding=header.get("Finding", "Commonest: {answer} ({share} of repos)"),
                when_empty=header.get("Empty", "Nothing to count in this crawl."),
                focus=header.get("Focus"),
                plot=header.get("Plot", "bars"),
                is_headline="Headline" in header,
                is_featured="Featured" in header or "Chapter" not in header,
                members=header.get("Members"),
                absent=header.get("Absent", _ABSENT),
                observed_by=header.get("Observed"),
                companion=header.get("With"),
                note=header.get("Note", ""),
                stands_in_for=header.get("Headline", "").partition("in place of ")[2] or None,
                whole_count=header.get("Rows"),
                sql=sql,
            )
        )
    found.sort(key=lambda question: (list(CHAPTERS).index(question.chapter), question.order))
    return {question.name: question for question in found}


def lookup(name: str) -> Lookup:
    header, sql = _read(resource(f"queries/lookups/{name}.sql"))
    return Lookup(header["Given"].split(", ") if "Given" in header else [], sql)


def invariants() -> dict[str, tuple[str, str]]:
    """By name: what must hold, and the query that returns the rows for which it does not."""
    return {
        path.stem: (header["Holds"], sql) for path in _files("invariants") for header, sql in [_read(path)]
    }


def script(name: str) -> str:
    return resource(f"queries/{name}.sql").read_text(encoding="utf-8")


def scripts(folder: str) -> list[str]:
    return [path.read_text(encoding="utf-8") for path in _files(folder)]


def _files(folder: str) -> list[Path]:
    return sorted(resource(f"queries/{folder}").glob("*.sql"))


def _read(path: Path) -> tuple[dict[str, str], str]:
    sql = path.read_text(encoding="utf-8")
    return {name: value.replace("\n--  ", "") for name, value in _HEADER_FIELD.findall(sql)}, sql


def known_code(typed: str) -> str:
    """A rule's code, in whatever case it was typed."""
    if typed.upper() in rules():
        return typed.upper()
    close = difflib.get_close_matches(typed.upper(), rules(), n=1)
    hint = f"did you mean {close[0]}?" if close else "`tokcensus rules` lists them"
    raise TokcensusError(f"no rule has the code {typed!r}; {hint}")
