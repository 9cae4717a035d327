"""Fills the HTML and Markdown templates."""

import base64
import hashlib
from pathlib import Path
from typing import Any

import jinja2
import msgspec
from markupsafe import Markup

from tokcensus.analysis.survey import Survey
from tokcensus.catalog import CHAPTERS
from tokcensus.escaping import markdown_text, shortened, visible
from tokcensus.report.figures import WEIGHTS, Answer, interval, weight_cells
from tokcensus.report.formats import cell_text
from tokcensus.store.history import previous_crawl
from tokcensus.store.parts import DamagedStoreError
from tokcensus.version import __version__

_TEMPLATES = Path(__file__).parent / "templates"
_EXPLORER_ROWS = 50_000
_EXPLORER_BYTES = 6 * 2**20
_EMBEDDED_CSV_BYTES = 48 * 1024


def template(name: str) -> jinja2.Template:
    """Every value is escaped for the kind of page, unless it is marked safe."""
    is_html = name.endswith(".html")

    def finalize(value: object) -> object:
        if isinstance(value, Markup):
            return value
        return visible(cell_text(value)) if is_html else markdown_text(cell_text(value))

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=is_html,
        finalize=finalize,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"shortened": shortened, "thousands": lambda n: "" if n is None else f"{n:,}"}
    return environment.get_template(name)


def render_reports(survey: Survey, answers: list[Answer], images: dict[str, bytes]) -> dict[str, str]:
    manifest = survey.manifest
    script = (_TEMPLATES / "explorer.js").read_text(encoding="utf-8")
    chapters = {key: [found for found in answers if found.question.chapter == key] for key in CHAPTERS}
    context = {
        "manifest": manifest,
        "version": __version__,
        "headlines": [found for found in answers if found.question.is_headline and found.rows],
        "chapters": [(key, CHAPTERS[key], members) for key, members in chapters.items() if members],
        **_recent_changes(survey),
        "weights": WEIGHTS.values(),
        "weight_cells": weight_cells,
        "interval": interval,
    }
    for_html = {
        "images": {name: _data_url("image/svg+xml", image) for name, image in images.items()},
        "csv_links": {found.question.name: _csv_link(found) for found in answers},
        "script": Markup(script),
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        **_explorer(survey),
    }
    return {
        "report.md": template("report.md").render(context),
        "report.html": template("report.html").render(context | for_html),
    }


def _recent_changes(survey: Survey) -> dict[str, Any]:
    try:
        changes = survey.lookup("recent_changes")
    except DamagedStoreError:  # the question on changes says so
        return {"previous": None, "changes": []}
    return {"previous": previous_crawl(survey.store.manifests(), survey.manifest), "changes": changes}


def _data_url(media_type: str, data: bytes) -> Markup:
    return Markup(f"data:{media_type};base64,{base64.b64encode(data).decode()}")


def _csv_link(found: Answer) -> str:
    data = found.csv.encode()
    return (
        _data_url("text/csv", data)
        if len(data) <= _EMBEDDED_CSV_BYTES
        else f"tables/{found.question.name}.csv"
    )


def _explorer(survey: Survey) -> dict[str, Any]:
    rows = survey.lookup("distinct_tokenizers", limit=_EXPLORER_ROWS)
    total = rows[0]["tokenizer_total"] if rows else 0
    encoded, size = [], 0
    for row in rows:
        cells = [visible(shortened(v, 300)) if isinstance(v, str) else v for v in list(row.values())[:-1]]
        # With no "<" left, nothing in the data can end the script element that holds it.
        encoded.append(msgspec.json.encode(cells).replace(b"<", b"\\u003c"))
        size += len(encoded[-1])
        if size > _EXPLORER_BYTES:
            break
    data = Markup("[" + b",".join(encoded).decode() + "]")
    return {"explorer_data": data, "explorer_shown": len(encoded), "explorer_total": total}
