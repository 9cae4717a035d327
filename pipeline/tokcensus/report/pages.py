"""Fills the HTML and Markdown reports."""

import base64
import hashlib
from typing import Any, NamedTuple

import msgspec
from markupsafe import Markup

from tokcensus.profiles.profile import current_profiles
from tokcensus.query.catalog import CHAPTERS, rules
from tokcensus.query.sql import Row
from tokcensus.query.survey import Survey
from tokcensus.report.chunks import FOLDER
from tokcensus.report.citation import citation
from tokcensus.report.figures import Answer
from tokcensus.report.members import has_lists, row_links
from tokcensus.report.templating import TEMPLATES, template
from tokcensus.report.terms import definitions
from tokcensus.report.wording import WEIGHTS, interval, weight_cells
from tokcensus.store.parts import DamagedStoreError

FUNNEL = "population_funnel"
_SCRIPTS = (
    *("text", "data", "widgets", "focus", "search", "filters", "list_view"),
    *("timeline", "examples", "ancestry", "repo_view", "table_views", "router"),
)


class Headline(NamedTuple):
    name: str
    title: str
    sentence: str
    # Of the terms that it is the first to use.
    definition: str
    out_of: str
    observed: str


class Pictures(NamedTuple):
    """A figure as SVG. Only those on the first screen have a small one."""

    whole: str
    small: str


def headlines(survey: Survey, answers: list[Answer]) -> list[Headline]:
    defined = definitions(survey)
    told = {found.question.name for found in answers if found.subject}
    return [
        Headline(
            found.question.name,
            found.title,
            found.sentence,
            " ".join(filter(None, (defined.get(found.question.name), found.note * (not found.observed)))),
            f"Out of {found.rows[0]['repo_total']:,} {found.question.population}",
            found.observed,
        )
        for found in answers
        if found.question.is_headline
        and (found.subject or (found.question.observed_by and found.rows))
        and found.question.stands_in_for not in told
    ]


def render_reports(
    survey: Survey,
    answers: list[Answer],
    leading: list[Headline],
    pictures: dict[str, Pictures],
    index: Row,
    chunks: dict[str, str],
) -> dict[str, str]:
    manifest = survey.manifest
    ordered = sorted(answers, key=lambda found: not (found.question.is_featured and found.subject))
    chapters = {key: [found for found in ordered if found.question.chapter == key] for key in CHAPTERS}
    met = survey.lookup("rules_met")
    codes = {row["code"] for row in met}
    context = {
        "manifest": manifest,
        "version": survey.analysed_by,
        "headlines": leading,
        "funnel": next((found for found in answers if found.question.name == FUNNEL and found.rows), None),
        "chapters": [(key, CHAPTERS[key], members) for key, members in chapters.items() if members],
        "rules": [rule for code, rule in rules().items() if code in codes],
        "citation": citation(manifest, survey.analysed_by, survey.address),
        **_recent_changes(survey),
        "weights": WEIGHTS.values(),
        "weight_cells": weight_cells,
        "interval": interval,
    }
    script = "".join((TEMPLATES / "script" / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS)
    for_html = {
        "fired": {row["code"] for row in met if row["has_fired"]},
        "pictures": {name: Pictures(*map(Markup, pair)) for name, pair in pictures.items()},
        "links": {
            found.question.name: row_links(found, manifest.snapshot_id)
            for found in answers
            if has_lists(found.question)
        },
        "script": Markup(script),
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "index": _script_data(index | _crawl_facts(survey, is_in_page=bool(chunks))),
        "chunks": {name: Markup(text) for name, text in chunks.items()},
    }
    return {
        "report.md": template("report.md").render(context),
        "report.html": template("report.html").render(context | for_html),
    }


def _recent_changes(survey: Survey) -> dict[str, Any]:
    try:
        return {"changes": survey.lookup("recent_changes"), "previous": survey.previous}
    except DamagedStoreError:  # the question on changes says so
        return {"changes": [], "previous": None}


def _crawl_facts(survey: Survey, *, is_in_page: bool) -> Row:
    builds = next(iter(survey.rows("FROM compared_builds")), None)
    ends = "SELECT unnest([before, after]) AS label FROM compared_builds"
    in_outcomes = (
        f"SELECT release_of(label) AS release FROM ({ends}) WHERE release_version(label) IS NOT NULL"
    )
    releases = list(dict.fromkeys(row["release"] for row in survey.rows(in_outcomes)))
    return {
        "crawl": survey.manifest.snapshot_id,
        "population": survey.manifest.population,
        "endpoint": survey.manifest.scope.endpoint,
        "folder": None if is_in_page else FOLDER,
        "releases": releases
        if len(releases) == 2
        else [profile.release for profile in current_profiles()[-2:]],
        "timeline": [row["transformers"] for row in survey.rows("FROM timeline_builds ORDER BY position")],
        "builds": builds and [builds["before"], builds["after"]],
    }


def _script_data(data: Row) -> Markup:
    """JSON with no "<" in it, so that nothing can end the script element that holds it."""
    return Markup(msgspec.json.encode(data).replace(b"<", b"\\u003c").decode())
