"""Draws an answer. One style serves the report and notebooks; the layout is fixed, which is much faster."""

from collections.abc import Callable

from matplotlib.figure import Figure

from tokcensus.report.figures import Answer
from tokcensus.report.plots import charts, releases, rows
from tokcensus.report.plots.canvas import MUTED, Canvas, style
from tokcensus.report.plots.look import Look, choose_look
from tokcensus.report.plots.text import wrapped

__all__ = ["Look", "choose_look", "draw"]

_KINDS: dict[str, Callable[[Answer, Look], Figure]] = {
    "bars": rows.bars,
    "stack": rows.stack,
    "layouts": rows.layouts,
    "lines": charts.lines,
    "curve": charts.curve,
    "pairs": charts.pairs,
    "releases": releases.releases,
}


def draw(answer: Answer, look: Look) -> Figure:
    with style():
        return _KINDS[answer.question.plot](answer, look) if answer.is_drawable else _note(answer, look)


def _note(answer: Answer, look: Look) -> Figure:
    lines = wrapped(answer.sentence or "This query has no shares to draw; see its table.", look.ems())
    canvas = Canvas(answer, look, 0.2 * len(lines))
    canvas.text(0, canvas.top, "\n".join(lines), va="top", color=MUTED)
    return canvas.figure
