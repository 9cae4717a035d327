"""Draws an answer. One style serves the report and notebooks; the layout is fixed, which is much faster."""

import io
from itertools import cycle, pairwise
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from tokcensus.report.figures import Answer
from tokcensus.report.formats import percent
from tokcensus.report.plot_text import ems, fitted, font_families, wrapped
from tokcensus.sql import Row

# Okabe and Ito's palette; shapes repeat what the colours say.
_SKY, _BLUE, _ORANGE, _VERMILION, _GREEN, _GREY = (
    "#56B4E9",
    "#0072B2",
    "#E69F00",
    "#D55E00",
    "#009E73",
    "#C8CCD0",
)
_INK, _MUTED = "#1B1F23", "#57606A"
_MARKERS = (
    ("tokenizer_share", "distinct tokenizers", "o", _INK),
    ("owner_share", "owners", "s", _ORANGE),
    ("download_share", "downloads", "D", _VERMILION),
)
_LINE_STYLES = (("o", _BLUE, "-"), ("s", _ORANGE, "--"), ("D", _VERMILION, "-."), ("^", _GREEN, ":"))
_WIDTH, _MARGIN, _ROW_HEIGHT = 6.6, 0.25, 0.5


class Plot(Figure):
    def _repr_png_(self) -> bytes:
        """Jupyter shows it without pyplot."""
        return render(self, "png")


def _style() -> Any:
    return matplotlib.rc_context(
        {
            "font.family": font_families(),
            "font.size": 10.5,
            "text.parse_math": False,
            "text.usetex": False,
            "text.color": _INK,
            "axes.edgecolor": _MUTED,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "svg.fonttype": "none",
            "svg.hashsalt": "tokcensus",
        }
    )


def render(figure: Figure, kind: str) -> bytes:
    buffer = io.BytesIO()
    with _style():
        if kind == "png":
            figure.savefig(buffer, format="png", dpi=130, pil_kwargs={"compress_level": 3})
            return buffer.getvalue()
        figure.savefig(
            buffer, format="svg", metadata={"Date": None, "Creator": None, "Type": None, "Format": None}
        )
    # The reader's machine may have none of our fonts.
    last_family = f"'{font_families()[-1]}'".encode()
    return buffer.getvalue().replace(last_family + b";", last_family + b", sans-serif;")


def render_both(answer: Answer) -> dict[str, bytes]:
    figure = draw(answer)
    return {kind: render(figure, kind) for kind in ("png", "svg")}


def draw(answer: Answer) -> Figure:
    with _style():
        if not answer.rows or not answer.is_drawable:
            figure, axes = _frame(answer, 0.5, footer=0.1)
            axes.set_axis_off()
            note = answer.sentence or "This query has no shares to draw; see its table."
            axes.text(0, 0.5, "\n".join(wrapped(note, _ems_across(10.5))), va="center", color=_MUTED)
            return figure
        return {"bars": _bars, "layouts": _layouts, "lines": _lines}[answer.question.plot](answer)


def _ems_across(points: float) -> float:
    return (_WIDTH - 2 * _MARGIN) * 72 / points


def _frame(answer: Answer, height: float, footer: float = 0.9, left: float = _MARGIN) -> tuple[Figure, Axes]:
    title = wrapped(answer.title, _ems_across(12.5) / 1.15)  # bold is wider
    caption = [line for part in answer.caption.splitlines() for line in wrapped(part, _ems_across(9.5))]
    title_height = 0.15 + 0.24 * len(title)
    total = title_height + 0.18 * len(caption) + 0.15 + height + footer
    figure = Plot(figsize=(_WIDTH, total), facecolor="white")
    x = _MARGIN / _WIDTH
    figure.text(x, 1 - 0.12 / total, "\n".join(title), va="top", size=12.5, weight="bold", linespacing=1.25)
    figure.text(
        x, 1 - title_height / total, "\n".join(caption), va="top", size=9.5, color=_MUTED, linespacing=1.25
    )
    box = (left / _WIDTH, footer / total, (_WIDTH - left - _MARGIN - 0.1) / _WIDTH, height / total)
    return figure, figure.add_axes(box)


def _labelled_rows(answer: Answer, axis_label: str) -> tuple[Figure, Axes]:
    """Each label stands above its bar, so that long names and tiny shares both stay readable."""
    rows = answer.rows
    figure, axes = _frame(answer, _ROW_HEIGHT * len(rows))
    axes.set(
        xlim=(0, 1),
        ylim=(len(rows) - 0.6, -0.6),
        yticks=[],
        xticks=[0, 0.25, 0.5, 0.75, 1],
        xlabel=axis_label,
    )
    axes.spines["left"].set_visible(False)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    for y, row in enumerate(rows):
        count = f"{row['repos']:,} ({percent(row['repo_share'])})"
        axes.text(0, y - 0.27, fitted(str(row["answer"]), _ems_across(10) - ems(count) - 2), size=10)
        axes.text(1, y - 0.27, count, ha="right", size=10, color=_MUTED)
    return figure, axes


def _legend(figure: Figure, handles: list[Any], columns: int = 4) -> None:
    figure.legend(
        handles=handles, loc="lower center", ncols=columns, frameon=False, fontsize=9.5, columnspacing=1.2
    )


def _bars(answer: Answer) -> Figure:
    rows = answer.rows
    figure, axes = _labelled_rows(answer, "Share of the population")
    places = range(len(rows))
    colours = [_GREY if row["answer"] == "unknown" else _SKY for row in rows]
    axes.hlines(places, 0, 1, color="#F0F2F4", linewidth=12)
    axes.hlines(places, 0, [row["repo_share"] for row in rows], color=colours, linewidth=12)
    handles: list[Any] = [Patch(color=_SKY, label="repos")]
    if rows[0].get("repo_share_low") is not None:
        lows, highs = ([row[f"repo_share_{side}"] for row in rows] for side in ("low", "high"))
        axes.hlines(places, lows, highs, color=_BLUE)
        handles.append(Line2D([], [], color=_BLUE, label="95% CI"))
    for offset, (column, label, marker, colour) in zip((-0.11, 0, 0.11), _MARKERS, strict=True):
        if points := [(row[column], y + offset) for y, row in enumerate(rows) if row.get(column) is not None]:
            x, y = zip(*points, strict=True)
            handles += axes.plot(
                x, y, marker, color=colour, markersize=4.5, label=label, clip_on=False, zorder=3
            )
    _legend(figure, handles, len(handles))
    return figure


def _layouts(answer: Answer) -> Figure:
    figure, axes = _labelled_rows(answer, "Position among the tokenizer's ids (small blocks are widened)")
    blocks = (("sentinel", "sentinels", _BLUE, ""), ("custom", "custom tokens", _ORANGE, "////"))
    for y, row in enumerate(answer.rows):
        left = 0.0
        for width, name in _segments(row):
            colour, hatch = next(((c, h) for key, _, c, h in blocks if key == name), (_GREY, ""))
            axes.barh(y, width, 0.34, left=left, color=colour, hatch=hatch, edgecolor="white", linewidth=0)
            left += width
    handles = [
        Patch(facecolor=colour, hatch=hatch, edgecolor="white", label=label)
        for _, label, colour, hatch in blocks
    ]
    _legend(figure, [Patch(color=_GREY, label="vocabulary"), *handles])
    return figure


def _segments(row: Row) -> list[tuple[float, str]]:
    """The id range as consecutive blocks. At true scale 100 sentinels of 32,100 would be a hairline."""
    size = row["highest_id"] + 1
    spans = {
        name: range(row[f"{name}_first_id"], row[f"{name}_last_id"] + 1)
        for name in ("sentinel", "custom")
        if row[f"{name}_first_id"] is not None
    }
    edges = sorted({0, size, *(edge for span in spans.values() for edge in (span.start, span.stop))})
    blocks = [
        (
            max((stop - start) / size, 0.035),
            next((name for name, span in spans.items() if start in span), "vocabulary"),
        )
        for start, stop in pairwise(edges)
    ]
    total = sum(width for width, _ in blocks)
    return [(width / total, name) for width, name in blocks]


def _lines(answer: Answer) -> Figure:
    figure, axes = _frame(answer, 2.4, footer=1.25, left=0.85)
    periods = list(dict.fromkeys(row["period"] for row in answer.rows))
    series = list(dict.fromkeys(row["answer"] for row in answer.rows))
    handles: list[Any] = []
    for name, (marker, colour, dashes) in zip(series, cycle(_LINE_STYLES), strict=False):
        points = [
            (periods.index(row["period"]), row["repo_share"]) for row in answer.rows if row["answer"] == name
        ]
        x, y = zip(*points, strict=True)
        handles += axes.plot(
            x, y, marker=marker, color=colour, linestyle=dashes, label=name, clip_on=False, markersize=5
        )
    is_crawl = len(periods[0]) > 4
    ticks = [
        int(x)
        for x in MaxNLocator(4 if is_crawl else 8, integer=True).tick_values(0, max(len(periods) - 1, 1))
    ]
    ticks = [x for x in dict.fromkeys(ticks) if 0 <= x < len(periods)]
    axes.set_xticks(
        ticks, [periods[x][:4] + (f"-{periods[x][4:6]}-{periods[x][6:8]}" if is_crawl else "") for x in ticks]
    )
    axes.set(
        xlim=(-0.5, len(periods) - 0.5),
        ylim=(0, 1),
        xlabel="Crawl" if is_crawl else "Year the repo was created",
    )
    axes.set_ylabel("Share of repos")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="y", color="#E8EAED")
    _legend(figure, handles, 2)
    return figure
