"""The plots that give each answer a row. Their y axis is in inches, downwards."""

from collections.abc import Sequence
from itertools import cycle, pairwise
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tokcensus.query.sql import Row
from tokcensus.report.figures import Answer
from tokcensus.report.formats import percent
from tokcensus.report.plots.canvas import (
    BLUE,
    GREEN,
    GREY,
    INK,
    MUTED,
    ORANGE,
    PURPLE,
    SKY,
    TRACK,
    VERMILION,
    Canvas,
    Key,
    room_for_body,
    swatch,
)
from tokcensus.report.plots.look import Look
from tokcensus.report.plots.text import drawable, ems, fitted, wrapped
from tokcensus.report.wording import is_unknown

# Hollow and of three sizes, so that equal shares do not hide each other.
_HOLLOW = {"markerfacecolor": "none", "markeredgewidth": 1.1, "linestyle": ""}
MARKERS: dict[str, dict[str, Any]] = {
    "repo": {"marker": "v", "markersize": 6, "color": BLUE, **_HOLLOW},
    "tokenizer": {"marker": "o", "markersize": 5, "color": INK, **_HOLLOW},
    "owner": {"marker": "s", "markersize": 7.5, "color": ORANGE, **_HOLLOW},
    "download": {"marker": "D", "markersize": 3.5, "color": VERMILION, "linestyle": ""},
}
# The answers whose colour means something.
COLOUR_OF = {
    **dict.fromkeys(("works", "keeps its ids", "no fault found", "reversed"), SKY),
    **dict.fromkeys(
        ("fails", "ordinary text", "changes ordinary text", "a fault with no known fix"), VERMILION
    ),
    **dict.fromkeys(("stub", "changes edge cases", "edge cases", "unsafe fix only", "ascending"), ORANGE),
    **dict.fromkeys(("starts to work", "safe fix"), GREEN),
    "breaks": INK,
    "differs by ties only": BLUE,
    "ties": BLUE,
    "stays broken": PURPLE,
    "unknown": GREY,
}
_LABEL, _AXIS = 0.17, 0.26
_NEARLY_ALL = 1.02


def bars(answer: Answer, look: Look) -> Figure:
    """The main weight is a bar with its interval. The others have a lane of their own below it."""
    main, *others = look.weights_of(answer)
    has_interval = main == "repo" and answer.rows[0].get("repo_share_low") is not None
    keys = [swatch(f"{main}s", SKY), *[Key("95% interval", {"color": INK})] * has_interval]
    keys += [Key(f"{weight}s", MARKERS[weight]) for weight in others]
    pitch, footer = 0.5 if others else 0.31, 0 if look.is_bare else _AXIS
    is_long = any(ems(str(row["answer"])[:200]) > _label_room(look, row, main) for row in answer.rows)
    second_line = _LABEL * (is_long and not look.is_bare)
    answer, canvas, axes, tops = _rows(
        answer, look, pitch + second_line, footer, [] if look.is_bare else keys
    )
    tops = [top + second_line for top in tops]
    rows, lane = answer.rows, [top + _LABEL + 0.06 for top in tops]
    _label_rows(axes, look, rows, tops, main, has_two_lines=bool(second_line))
    colours = [GREY if is_unknown(row) or row.get("origin") == "unknown" else SKY for row in rows]
    axes.hlines(lane, 0, 1, color=TRACK, linewidth=7)
    axes.hlines(lane, 0, [row[f"{main}_share"] or 0 for row in rows], color=colours, linewidth=7)
    if has_interval:
        lows, highs = ([row[f"repo_share_{side}"] for row in rows] for side in ("low", "high"))
        axes.hlines(lane, lows, highs, color=INK, linewidth=1.3, label="95% interval")
    for weight in others:
        shares = [row[f"{weight}_share"] for row in rows]
        axes.plot(shares, [y + 0.125 for y in lane], label=f"{weight}s", clip_on=False, **MARKERS[weight])
    if not look.is_bare:
        _share_axis(axes, canvas.body)
    return canvas.figure


def stack(answer: Answer, look: Look) -> Figure:
    """One whole bar for each weight, above the list of its parts."""
    if answer.rows[0].get("repo_share_low") is not None or len(answer.rows) < answer.row_count:
        return bars(answer, look)  # a stack has no room for intervals, nor for rows that are left out
    rows, wanted = answer.rows, look.weights_of(answer)
    # An owner, say, may be in several rows. Squeezed into one bar, such shares would look too small.
    weights = [w for w in wanted if sum(row[f"{w}_share"] or 0 for row in rows) <= _NEARLY_ALL]
    if wanted[0] not in weights or (weights != wanted and look.weights != Look.weights):
        return bars(answer, look)
    bar_pitch, row_pitch = 0.38 if len(weights) == 1 else 0.26, 0.2
    body = bar_pitch * len(weights) + row_pitch * len(rows) + 0.05
    if (room := room_for_body(answer, look, 0, [])) is not None and room < body:
        return bars(answer, look)
    canvas = Canvas(answer, look, body)
    axes = canvas.inch_axes()
    taken = {COLOUR_OF.get(row["answer"]) for row in rows}
    spare = cycle([colour for colour in (SKY, GREEN, PURPLE, BLUE, MUTED) if colour not in taken])
    colours = [COLOUR_OF.get(row["answer"]) or next(spare) for row in rows]
    left = 0 if look.is_bare else 0.85 / look.inner_width
    for place, weight in enumerate(weights):
        shares, y = [row[f"{weight}_share"] or 0 for row in rows], (place + 0.45) * bar_pitch
        edges = [left + (1 - left) * sum(shares[:at]) / max(sum(shares), 1) for at in range(len(rows) + 1)]
        axes.hlines([y] * len(rows), edges[:-1], edges[1:], color=colours, linewidth=bar_pitch * 54)
        if not look.is_bare:
            axes.text(0, y, f"{weight}s", va="center_baseline", color=MUTED)
    tops = [bar_pitch * len(weights) + 0.05 + place * row_pitch for place in range(len(rows))]
    indent = 0.2 / look.inner_width
    axes.hlines([top + 0.1 for top in tops], 0, indent * 0.6, color=colours, linewidth=8.5)
    _label_rows(axes, look, rows, tops, weights[0], indent)
    for row, top in zip(rows, tops, strict=True):
        canvas.mark_row(row, top, row_pitch)
    return canvas.figure


def layouts(answer: Answer, look: Look) -> Figure:
    """Each row is a tokenizer's ids from first to last, with the ids of each block written below."""
    colours = {"vocabulary": GREY, "sentinel": BLUE, "custom": ORANGE}
    keys = [
        swatch("vocabulary", GREY),
        swatch("sentinels", BLUE),
        swatch("tags and other added tokens", ORANGE),
    ]
    answer, canvas, axes, tops = _rows(answer, look, 0.62, 0.2, keys)
    canvas.text(0, canvas.top + canvas.body + 0.1, "Small blocks are widened.", color=MUTED)
    names = [row | {"answer": row["answer"].partition(", ")[0]} for row in answer.rows]
    _label_rows(axes, look, names, tops, look.weights_of(answer)[0])
    for row, top in zip(answer.rows, tops, strict=True):
        widths, kinds = zip(*_blocks(row), strict=True)
        edges = [sum(widths[:at]) for at in range(len(widths) + 1)]
        lane = [top + _LABEL + 0.08] * len(kinds)
        axes.hlines(lane, edges[:-1], edges[1:], color=[colours[kind] for kind in kinds], linewidth=10)
        ranges = fitted(row["answer"].partition(", ")[2], look.ems())
        axes.text(1, top + _LABEL + 0.3, ranges, ha="right", color=MUTED)
    return canvas.figure


def _rows(
    answer: Answer, look: Look, pitch: float, footer: float, keys: Sequence[Key]
) -> tuple[Answer, Canvas, Axes, list[float]]:
    """A height that is too small for all rows gets fewer of them, and never smaller ones."""
    while len(answer.rows) > 1:
        room = room_for_body(answer, look, footer, keys)
        if room is None or room >= pitch * len(answer.rows):
            break
        answer = answer.with_fewer_rows(len(answer.rows) - 1)
    canvas = Canvas(answer, look, pitch * len(answer.rows), footer, keys)
    pitch = canvas.body / len(answer.rows)
    tops = [place * pitch for place in range(len(answer.rows))]
    for row, top in zip(answer.rows, tops, strict=True):
        canvas.mark_row(row, top, pitch)
    return answer, canvas, canvas.inch_axes(), tops


def _share_axis(axes: Axes, bottom: float) -> None:
    """Drawn by hand, so that the outer labels stay inside a plot with narrow margins."""
    axes.vlines([0, 0.25, 0.5, 0.75, 1], bottom, bottom + 0.04, color=MUTED, linewidth=0.8, clip_on=False)
    axes.hlines(bottom, 0, 1, color=MUTED, linewidth=0.8, clip_on=False)
    for share, side in ((0, "left"), (0.5, "center"), (1, "right")):
        axes.text(share, bottom + 0.18, f"{share:.0%}", ha=side, color=MUTED)


def _count(row: Row, weight: str) -> str:
    count = row.get(f"{weight}s")
    return "n/a" if count is None else f"{count:,} ({percent(row[f'{weight}_share'])})"


def _label_room(look: Look, row: Row, weight: str, indent: float = 0) -> float:
    return look.ems() * (1 - indent) - ems(_count(row, weight)) - 1


def _label_rows(
    axes: Axes,
    look: Look,
    rows: list[Row],
    tops: list[float],
    weight: str,
    indent: float = 0,
    *,
    has_two_lines: bool = False,
) -> None:
    """Each label stands above its bar, so that long names and tiny shares both stay readable."""
    for row, top in zip(rows, tops, strict=True):
        label, room = drawable(str(row["answer"])[:2000]), _label_room(look, row, weight, indent)
        if has_two_lines and ems(label) > room:
            first = wrapped(label[:200], room)[0]
            axes.text(indent, top + 0.145 - _LABEL, first)
            label = label[len(first) :].lstrip(" ")
        axes.text(indent, top + 0.145, fitted(label, room))
        axes.text(1, top + 0.145, _count(row, weight), ha="right", color=MUTED)


def _blocks(row: Row) -> list[tuple[float, str]]:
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
            max((stop - start) / size, 0.05),
            next((name for name, span in spans.items() if start in span), "vocabulary"),
        )
        for start, stop in pairwise(edges)
    ]
    total = sum(width for width, _ in blocks)
    return [(width / total, name) for width, name in blocks]
