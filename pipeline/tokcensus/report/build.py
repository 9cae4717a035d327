"""Runs every question and writes the tables, the plots and the two reports."""

from dataclasses import replace
from pathlib import Path

from tokcensus.analysis.survey import Survey
from tokcensus.catalog import questions
from tokcensus.report.figures import Answer, answer
from tokcensus.report.pages import render_reports
from tokcensus.store.parts import write_atomically
from tokcensus.workers import worker_pool


def build_report(survey: Survey, out: Path) -> list[Answer]:
    for folder in ("tables", "plots"):
        (out / folder).mkdir(parents=True, exist_ok=True)
    answers, drawings = [], []
    # Drawing takes most of the time, so it runs beside the queries.
    with worker_pool() as pool:
        for question in questions().values():
            found = answer(survey, question)
            (out / "tables" / f"{question.name}.csv").write_bytes(found.csv.encode())
            answers.append(found)
            drawings.append(pool.submit(_write_plots, replace(found, csv=""), out / "plots"))
        images = {
            found.question.name: drawing.result() for found, drawing in zip(answers, drawings, strict=True)
        }
    for name, page in render_reports(survey, answers, images).items():
        write_atomically(out / name, page.encode())
    return answers


def _write_plots(found: Answer, folder: Path) -> bytes:
    from tokcensus.report.plots import render_both  # only the plotting processes need matplotlib

    images = render_both(found)
    for kind, image in images.items():
        (folder / f"{found.question.name}.{kind}").write_bytes(image)
    return images["svg"]
