"""The plot of the timeline: what each release does, above the regressions that account for it."""

from collections import defaultdict

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from tokcensus.query.sql import Row
from tokcensus.report.figures import Answer
from tokcensus.report.formats import percent
from tokcensus.report.plots.canvas import MUTED, TRACK, Canvas, swatch
from tokcensus.report.plots.look import Look
from tokcensus.report.plots.rows import COLOUR_OF
from tokcensus.report.plots.text import ems, fitted
from tokcensus.report.wording import WEIGHTS

_COLOURS = {
    name: COLOUR_OF[name] for name in ("breaks", "changes ordinary text", "changes edge cases", "unknown")
}
# In inches.
_LEFT, _PANEL, _TITLE, _AXIS, _REGRESSION = 0.45, 1.0, 0.3, 0.26, 0.46
_SMALL = 8.5


def releases(answer: Answer, look: Look) -> Figure:
    rows = [row for row in answer.all_rows if row["position"]]
    labels = [label for _, label in sorted({(row["position"], row["transformers"]) for row in rows})]
    weights = [w for w in look.weights_of(answer) if w in ("repo", "download")] or look.weights_of(answer)
    regressions = answer.companion.rows if answer.companion else []
    wanted = len(weights) * (_TITLE + _PANEL + _AXIS) + bool(regressions) * (_TITLE + _AXIS)
    wanted += _REGRESSION * len(regressions)
    keys = [
        swatch(name, colour) for name, colour in _COLOURS.items() if any(r["effect"] == name for r in rows)
    ]
    canvas = Canvas(answer, look, wanted, 0.02, keys)
    scale, top = canvas.body / wanted, 0.0

    def panel(title: str, height: float) -> Axes:
        nonlocal top
        canvas.text(0, canvas.top + top + 0.17, fitted(title, look.ems()))
        axes = canvas.axes(_LEFT, 0.05, top + _TITLE * scale, height * scale)
        top += (_TITLE + height + _AXIS) * scale
        _name_releases(axes, labels, look)
        return axes

    for weight in weights:
        title = f"Share of {WEIGHTS[weight]}, against {labels[0]}"
        _draw_shares(canvas, panel(title, _PANEL), rows, f"{weight}_share")
    if answer.companion and regressions:
        count = answer.companion.row_count
        title = (
            f"The top {len(regressions)} of {count:,} regressions"
            if count > len(regressions)
            else "Regressions"
        )
        _draw_regressions(
            panel(f"{title}, by share of repos", _REGRESSION * len(regressions)), regressions, labels, look
        )
    return canvas.figure


def _name_releases(axes: Axes, labels: list[str], look: Look) -> None:
    """Names all that there is room for; or else the first, and each minor release that is a round number."""
    room = look.ems(look.inner_width - _LEFT, _SMALL) / len(labels)
    names = dict(enumerate(labels))
    if max(map(ems, labels)) + 0.5 > room:
        minors, names = [label.rsplit(".", 1)[0] for label in labels], {}
        round_ones = (at for at, minor in enumerate(minors) if int(minor.partition(".")[2] or 0) % 5 == 0)
        majors = (at for at, minor in enumerate(minors) if minor.endswith(".0"))
        for at in (0, *majors, *round_ones, len(labels) - 1):
            if all(abs(at - other) * room >= ems(minors[at]) + 0.4 for other in names):
                names[at] = minors[at]
    axes.set_xticks(sorted(names), [names[at] for at in sorted(names)], size=_SMALL)
    axes.set_xticks(range(len(labels)), minor=True)
    axes.set_xlim(-0.5, len(labels) - 0.5)


def _draw_shares(canvas: Canvas, axes: Axes, rows: list[Row], column: str) -> None:
    heights: defaultdict[int, float] = defaultdict(float)
    boxes = []
    for effect, colour in _COLOURS.items():
        for row in (row for row in rows if row["effect"] == effect and row[column]):
            at = row["position"] - 1
            boxes.append(
                (row, Rectangle((at - 0.42, heights[at]), 0.84, row[column], color=colour, linewidth=0))
            )
            heights[at] += row[column]
    steps = MaxNLocator(2, steps=[1, 2, 2.5, 3, 4, 5, 10]).tick_values(
        0, max([0.02, *heights.values()]) - 1e-6
    )
    axes.set(ylim=(0, steps[-1]), yticks=[step for step in steps if step >= 0], axisbelow=True)
    axes.yaxis.set_major_formatter(lambda share, _: f"{round(share * 100, 1):g}%")
    axes.tick_params(axis="y", labelsize=_SMALL)
    axes.grid(axis="y", color=TRACK)
    for row, box in boxes:
        axes.add_patch(box)
        canvas.mark_box(row, axes, box)


def _draw_regressions(axes: Axes, regressions: list[Row], labels: list[str], look: Look) -> None:
    axes.set(ylim=(len(regressions), 0), yticks=[])
    axes.spines["left"].set_visible(False)
    width = look.ems(look.inner_width - _LEFT, _SMALL)
    for place, row in enumerate(regressions):
        mended = row["mended_by"]
        start, stop = labels.index(row["brought_by"]), labels.index(mended) if mended else len(labels)
        bars = {TRACK: (0, len(labels)), _COLOURS[row["effect"]]: (start, stop - start)}
        for colour, (left, length) in bars.items():
            axes.add_patch(
                Rectangle((left - 0.42, place + 0.7), length - 0.16, 0.16, color=colour, linewidth=0)
            )
        # The name of an error's class says less than its message.
        cause = ": ".join(filter(None, (row["cause"], row["detail"]))).rpartition("Error: ")[2]
        end = f"mended in {mended}" if mended else f"not mended by {labels[-1]}"
        when = f"Came with {row['brought_by']}, {end}"
        axes.text(-0.5, place + 0.3, fitted(cause, width), size=_SMALL)
        axes.text(-0.5, place + 0.61, when, size=_SMALL, color=MUTED)
        axes.text(
            -0.5 - len(labels) * 0.015, place + 0.3, percent(row["repo_share"]), size=_SMALL, ha="right"
        )
