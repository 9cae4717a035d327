"""Runs every question and writes the tables, the plots and the two reports."""

import io
from dataclasses import replace
from pathlib import Path

from tokcensus.processes import worker_pool
from tokcensus.query.catalog import questions
from tokcensus.query.survey import Survey
from tokcensus.report.chunks import Chunks
from tokcensus.report.figures import Answer, answer
from tokcensus.report.formats import write_csv
from tokcensus.report.lookup_data import add_lookup_data
from tokcensus.report.members import has_lists, row_links
from tokcensus.report.pages import FUNNEL, Headline, Pictures, headlines, render_reports
from tokcensus.store.parts import write_atomically

_SMALL_WIDTH, _SMALL_ROWS = 2.9, 6


def build_report(survey: Survey, out: Path) -> list[Headline]:
    for folder in ("tables", "plots"):
        (out / folder).mkdir(parents=True, exist_ok=True)
    answers, drawings = [], {}
    # Drawing takes most of the time, so it runs beside the queries.
    with worker_pool() as pool:
        for question in questions().values():
            answers.append(found := answer(survey, question))
            _write_table(found, out / "tables" / f"{question.name}.csv")
            drawn = found if question.plot == "releases" else replace(found, all_rows=[])
            drawings[question.name] = pool.submit(_draw, drawn, out / "plots", survey.manifest.snapshot_id)
        chunks = Chunks(survey.manifest, out)
        index = add_lookup_data(survey, [found for found in answers if found.columns], chunks)
        pictures = {name: drawing.result() for name, drawing in drawings.items()}
    leading = headlines(survey, answers)
    for name, page in render_reports(survey, answers, leading, pictures, index, chunks.finish()).items():
        write_atomically(out / name, page.encode())
    return leading


def _write_table(found: Answer, path: Path) -> None:
    text = io.StringIO()
    if found.columns:
        write_csv(text, found.columns, (row.values() for row in found.all_rows))
    path.write_bytes(text.getvalue().encode())


def _draw(found: Answer, folder: Path, snapshot_id: str) -> Pictures:
    # Only the plotting processes need matplotlib.
    from tokcensus.report.plots import Look, draw
    from tokcensus.report.plots.canvas import render
    from tokcensus.report.plots.inline import inline_svg

    name = found.question.name
    link = row_links(found, snapshot_id) if has_lists(found.question) else lambda _: None
    plot = draw(found, Look())
    files = {kind: render(plot, kind) for kind in ("png", "svg")}
    for kind, image in files.items():
        (folder / f"{name}.{kind}").write_bytes(image)
    whole, small = inline_svg(files["svg"], plot, found, name, link), ""
    if found.is_drawable and (found.question.is_headline or name == FUNNEL):
        rows = _SMALL_ROWS if name == FUNNEL or found.question.plot == "stack" else _SMALL_ROWS - 1
        plot = draw(found.with_fewer_rows(rows), Look(_SMALL_WIDTH, weights=("repo",), is_bare=True))
        small = inline_svg(render(plot, "svg"), plot, found, f"small-{name}", link)
    return Pictures(whole, small)
