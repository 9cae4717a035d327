"""Draws a two-way table as shaded cells with their numbers."""

import math

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from tokcensus.report.figures import Answer
from tokcensus.report.formats import percent
from tokcensus.report.plots.canvas import SKY, TRACK, Canvas, style
from tokcensus.report.plots.look import TEXT_SIZE, Look
from tokcensus.report.plots.text import ems, fitted
from tokcensus.report.two_way_table import TwoWayTable

# In inches.
_ROW, _LONGEST_UPRIGHT, _GAP = 0.26, 1.5, 0.06


def draw_two_way(table: TwoWayTable, heading: Answer, look: Look) -> Figure:
    with style():
        rows = [fitted(label, look.ems() * 0.55) for label in table.rows]
        left = max(map(ems, rows)) / look.ems(1) + _GAP
        width = (look.inner_width - left) / len(table.columns)
        columns = [fitted(label, max(look.ems(width), look.ems(_LONGEST_UPRIGHT))) for label in table.columns]
        longest = max(map(ems, columns)) / look.ems(1)
        is_upright = longest > width - _GAP
        header = (longest if is_upright else 0.16) + _GAP
        canvas = Canvas(heading, look, header + _ROW * len(rows))
        axes, height = canvas.inch_axes(), (canvas.body - header) / len(rows)

        def across(column: float) -> float:
            return (left + column * width) / look.inner_width

        size = min(TEXT_SIZE, width * 66)
        for place, label in enumerate(columns):
            axes.text(
                across(place + 0.5),
                header - _GAP,
                label,
                ha="center",
                va="bottom",
                rotation=90 * is_upright,
                size=size,
            )
        for place, label in enumerate(rows):
            axes.text(0, header + (place + 0.5) * height, label, va="center_baseline")
        numbers = {place: _number(value, table.measure) for place, value in table.cells.items()}
        size = min(TEXT_SIZE, width * 64 / max(map(ems, numbers.values()), default=1))
        largest = max(map(abs, table.cells.values()), default=0) or 1
        for row in range(len(rows)):
            for column in range(len(columns)):
                value = table.cells.get((row, column))
                # The root keeps small counts visible beside the one layout that most repos have.
                colour, alpha = (SKY, 0.12 + 0.88 * math.sqrt(abs(value) / largest)) if value else (TRACK, 1)
                corner = (across(column + 0.02), header + (row + 0.04) * height)
                cell_size = (0.96 * width / look.inner_width, 0.92 * height)
                axes.add_patch(Rectangle(corner, *cell_size, color=colour, alpha=alpha, linewidth=0))
        for (row, column), number in numbers.items():
            axes.text(
                across(column + 0.5),
                header + (row + 0.5) * height,
                number,
                ha="center",
                va="center_baseline",
                size=size,
            )
        return canvas.figure


def _number(value: float, measure: str) -> str:
    if measure.endswith("share"):
        return percent(value)
    return f"{value:,.0f}" if value.is_integer() or abs(value) >= 100 else f"{value:.3g}"
