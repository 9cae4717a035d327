"""The plots that have two real axes."""

import math
from collections import Counter
from dataclasses import replace
from typing import Any

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, PercentFormatter

from tokcensus.report.figures import Answer
from tokcensus.report.formats import percent
from tokcensus.report.plots.canvas import BLUE, MUTED, SKY, TRACK, Canvas, Key, room_for_body
from tokcensus.report.plots.look import TEXT_SIZE, Look
from tokcensus.report.plots.rows import MARKERS
from tokcensus.report.plots.text import ems, fitted

_JOINED: dict[str, Any] = {"linestyle": "-", "linewidth": 1.2}
_PANEL, _PANEL_TITLE = 1.0, 0.38
# Below this range, the ends of a scale would read alike.
_LEAST_RANGE = 0.003


def lines(answer: Answer, look: Look) -> Figure:
    """A panel for each trait, on its own scale, where a few points of change can be seen."""
    periods = list(dict.fromkeys(str(row["period"]) for row in answer.rows))
    labels, traits = period_labels(periods), answer.series
    footer = 0.1 + 0.16 * (labels[0].count("\n") + 1)
    if room := room_for_body(answer, look, footer, []):
        traits = traits[: max(int(room / _PANEL / 0.75), 1)]
    answer = replace(answer, rows=[row for row in answer.rows if row["answer"] in traits])
    canvas = Canvas(answer, look, _PANEL * len(traits), footer)
    pitch = canvas.body / len(traits)
    widest = max(ems(line) for label in labels for line in label.split("\n")) + 1.5
    stride = math.ceil(len(periods) / max(look.ems(look.inner_width - 0.75) // widest, 1))
    ticks = range(len(periods) - 1, -1, -stride)[::-1]
    for place, trait in enumerate(traits):
        rows = [row for row in answer.rows if row["answer"] == trait]
        x, y = [periods.index(str(row["period"])) for row in rows], [row["repo_share"] for row in rows]
        latest = f"{percent(y[-1])} of {rows[-1]['repo_total']:,}"
        canvas.text(0, canvas.top + place * pitch + 0.26, fitted(str(trait), look.ems() - ems(latest) - 1))
        canvas.text(look.inner_width, canvas.top + place * pitch + 0.26, latest, ha="right", color=MUTED)
        axes = canvas.axes(0.55, 0.2, place * pitch + _PANEL_TITLE, pitch - _PANEL_TITLE - 0.03)
        axes.plot(x, y, marker="o", markersize=3.5, color=BLUE, clip_on=False)
        extent = list(y)
        if rows[0].get("repo_share_low") is not None:
            lows, highs = ([row[f"repo_share_{side}"] for row in rows] for side in ("low", "high"))
            axes.vlines(x, lows, highs, color=SKY, linewidth=2)
            extent += lows + highs
        low = min(min(extent), 1 - _LEAST_RANGE)
        steps = MaxNLocator(3, steps=[1, 2, 5, 10]).tick_values(low, max(*extent, low + _LEAST_RANGE))
        bounds = [max(steps[0], 0), min(steps[-1], 1)]
        axes.set_yticks(bounds, [f"{round(bound * 100, 1):g}%" for bound in bounds])
        axes.set_xticks(ticks, [labels[at] if trait == traits[-1] else "" for at in ticks])
        axes.set(xlim=(-0.5, len(periods) - 0.5), ylim=bounds)
        for row, across, up in zip(rows, x, y, strict=True):
            canvas.mark_point(row, axes, across, up)
    return canvas.figure


def period_labels(periods: list[str]) -> list[str]:
    """Years as they are. A crawl's id becomes its day, and as much of its time as sets it apart."""
    if not all(len(period) >= 16 for period in periods):
        return periods
    days = [f"{period[:4]}-{period[4:6]}-{period[6:8]}" for period in periods]
    minutes = [f"{day}\n{period[9:11]}:{period[11:13]}" for day, period in zip(days, periods, strict=True)]
    seconds = [f"{time}:{period[13:15]}{period[16:]}" for time, period in zip(minutes, periods, strict=True)]
    return next((labels for labels in (days, minutes) if max(Counter(labels).values()) == 1), seconds)


def curve(answer: Answer, look: Look) -> Figure:
    """The share that the commonest tokenizers cover, by their number."""
    weights = [weight for weight in look.weights_of(answer) if weight != "tokenizer"] or ["tokenizer"]
    styles = {weight: MARKERS[weight] | _JOINED for weight in weights}
    canvas = Canvas(answer, look, 2.1, 0.45, [Key(f"{weight}s", styles[weight]) for weight in weights])
    axes, counts = canvas.axes(0.5, 0.2, 0.06, canvas.body - 0.06), [row["tokenizers"] for row in answer.rows]
    x = [math.log10(count) for count in counts]
    for weight in weights:
        axes.plot(x, [row[f"{weight}_share"] for row in answer.rows], clip_on=False, **styles[weight])
    powers = range(0, int(x[-1]) + 1, 1 if x[-1] < look.width else 2)
    ticks = counts if len(counts) <= 7 and counts[-1] <= 20 else [10**power for power in powers]
    axes.set_xticks([math.log10(tick) for tick in ticks], [f"{tick:,}" for tick in ticks])
    axes.set(xlim=(-0.05, x[-1] + 0.05), ylim=(0, 1), yticks=[0, 0.5, 1], xlabel="Commonest tokenizers")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="y", color=TRACK)
    for row, across in zip(answer.rows, x, strict=True):
        canvas.mark_point(row, axes, across, row[f"{weights[0]}_share"] or 0)
    return canvas.figure


def pairs(answer: Answer, look: Look) -> Figure:
    """A triangle of cells. A field's name stands at the end of its row, and at the top of its column."""
    names = {row[f"{side}_rank"]: row[f"{side}_field"] for row in answer.rows for side in ("first", "second")}
    places = {rank: place for place, rank in enumerate(sorted(names))}
    weight, count = look.weights_of(answer)[0], len(names)
    cell = min((look.inner_width - 1.1) / max(count - 1, 1), 0.45)
    canvas = Canvas(answer, look, 0.28 * count, 0.24)
    note = fitted(f"Percent of {weight}s with both fields", look.ems())
    canvas.text(0, canvas.top + canvas.body + 0.18, note, color=MUTED)
    axes = canvas.axes()
    axes.set(xlim=(0, look.inner_width / cell), ylim=(count, 0))
    axes.set_axis_off()
    for rank, place in places.items():
        name = fitted(names[rank], look.ems(look.inner_width - (place + 0.1) * cell))
        axes.text(place + 0.1, place + 0.5, name, va="center_baseline")
        for column in range(place):
            axes.add_patch(Rectangle((column, place), 0.94, 0.92, color=TRACK, linewidth=0))
    largest = max(row[f"{weight}_share"] or 0 for row in answer.rows) or 1
    for row in answer.rows:
        x, y, share = places[row["first_rank"]], places[row["second_rank"]], row[f"{weight}_share"] or 0
        axes.add_patch(
            Rectangle((x, y), 0.94, 0.92, color=SKY, alpha=0.1 + 0.6 * share / largest, linewidth=0)
        )
        number = "<1" if 0 < share < 0.01 else str(100 if share == 1 else min(round(share * 100), 99))
        size = min(TEXT_SIZE, cell * 68 / ems(number))
        axes.text(x + 0.47, y + 0.46, number, ha="center", va="center_baseline", size=size)
        canvas.mark_point(row, axes, x + 0.47, y + 0.46, min(cell, 0.28))
    return canvas.figure
