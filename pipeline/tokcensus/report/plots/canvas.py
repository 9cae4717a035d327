"""The figure that every plot starts from: its style, heading and legend. Places are inches from top left."""

import io
from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from tokcensus.errors import TokcensusError
from tokcensus.query.sql import Row
from tokcensus.report.figures import Answer
from tokcensus.report.plots.look import MARGIN, TEXT_SIZE, Look
from tokcensus.report.plots.text import ems, font_families, wrapped
from tokcensus.report.wording import WEIGHTS, population

# Okabe and Ito's palette. The page swaps each colour for the CSS variable of its name.
COLOURS = {
    "sky": "#56b4e9",
    "blue": "#0072b2",
    "orange": "#e69f00",
    "vermilion": "#d55e00",
    "green": "#009e73",
    "purple": "#cc79a7",
    "grey": "#c8ccd0",
    "track": "#f0f2f4",
    "ink": "#1b1f23",
    "muted": "#57606a",
    "paper": "#ffffff",
}
SKY, BLUE, ORANGE, VERMILION, GREEN, PURPLE, GREY, TRACK, INK, MUTED, PAPER = COLOURS.values()
HEADING_ID = "heading"
_TITLE_SIZE, _TITLE_LINE, _LINE = 11, 0.2, 0.18
_KEY_WIDTH, _KEY_GAP = 0.2, 0.14
_LEAST_BODY = 0.3


class Key(NamedTuple):
    """An entry of the legend."""

    label: str
    style: dict[str, Any]


class Target(NamedTuple):
    """The area that stands for one row of the answer."""

    row: Row
    left: float
    top: float
    width: float
    height: float


class Plot(Figure):
    heading_height = 0.0
    targets: Sequence[Target] = ()

    def _repr_png_(self) -> bytes:
        """Jupyter shows it without pyplot."""
        return render(self, "png")


def style() -> Any:
    return matplotlib.rc_context(
        {
            "font.family": font_families(),
            "font.size": TEXT_SIZE,
            "text.parse_math": False,
            "text.usetex": False,
            "text.color": INK,
            "axes.edgecolor": MUTED,
            "axes.labelcolor": MUTED,
            "axes.facecolor": "none",
            "axes.spines.top": False,
            "axes.spines.right": False,
            "xtick.color": MUTED,
            "ytick.color": MUTED,
            "svg.fonttype": "none",
            "svg.hashsalt": "tokcensus",
        }
    )


def embed_whole_fonts() -> None:
    """Publishers refuse Type 3 fonts. matplotlib reads this when a file is written, so it stays set."""
    matplotlib.rcParams.update({"pdf.fonttype": 42, "ps.fonttype": 42})


def render(figure: Figure, kind: str) -> bytes:
    buffer = io.BytesIO()
    with style():
        if kind == "png":
            figure.savefig(buffer, format="png", dpi=160, pil_kwargs={"compress_level": 3})
            return buffer.getvalue()
        figure.savefig(
            buffer, format="svg", metadata={"Date": None, "Creator": None, "Type": None, "Format": None}
        )
    # The reader's machine may have none of our fonts.
    last_family = f"'{font_families()[-1]}'".encode()
    return buffer.getvalue().replace(last_family + b";", last_family + b", sans-serif;")


def swatch(label: str, colour: str) -> Key:
    return Key(label, {"marker": "s", "markersize": 8, "color": colour, "linestyle": ""})


def room_for_body(answer: Answer, look: Look, footer: float, keys: Sequence[Key]) -> float | None:
    """What a chosen height leaves between the heading and the footer."""
    return look.height and look.height - _heading_height(answer, look) - _footer_height(look, footer, keys)


class Canvas:
    def __init__(
        self, answer: Answer, look: Look, body: float, footer: float = 0, keys: Sequence[Key] = ()
    ) -> None:
        """`body` is the height that the plot wants, and `footer` that of its axis labels."""
        room, least = room_for_body(answer, look, footer, keys), max(body * 0.7, min(body, _LEAST_BODY))
        if room is not None and room < least:
            needed = (look.height or 0) - room + least
            raise TokcensusError(f"at that width, this plot needs a height of {needed + 0.05:.1f} inches")
        self.look, self.top, self.body = look, _heading_height(answer, look), room or body
        self.height = self.top + self.body + _footer_height(look, footer, keys)
        self.targets: list[Target] = []
        self.figure: Figure
        if look.axes:
            self.figure = cast(Figure, look.axes.get_figure(root=True))
        else:
            self.figure = plot = Plot(figsize=(look.width, self.height), facecolor=PAPER)
            plot.heading_height, plot.targets = self.top - MARGIN / 2, self.targets
        # What holds the plot, and the coordinates that run from 0 to 1 across it.
        self._holder = look.axes or self.figure
        self._whole = look.axes.transAxes if look.axes else self.figure.transFigure
        title, caption = _heading(answer, look)
        shared: dict[str, Any] = {"va": "top", "linespacing": 1.25, "gid": HEADING_ID}
        self.text(0, MARGIN, "\n".join(title), size=_TITLE_SIZE, weight="bold", **shared)
        self.text(0, MARGIN + _TITLE_LINE * len(title), "\n".join(caption), color=MUTED, **shared)
        for key, x, line in _key_places(look, keys):
            y = self.top + self.body + footer + (line + 0.6) * _LINE
            places = [x + 0.07] if key.style.get("marker") else [x, x + 0.14]
            across = [(MARGIN + place) / look.width for place in places]
            self._holder.add_artist(
                Line2D(across, [1 - y / self.height] * len(across), transform=self._whole, **key.style)
            )
            self.text(x + _KEY_WIDTH, y, key.label, va="center_baseline")

    def text(self, x: float, y: float, text: str, **options: Any) -> None:
        self._holder.text(
            (MARGIN + x) / self.look.width, 1 - y / self.height, text, transform=self._whole, **options
        )

    def axes(self, left: float = 0, right: float = 0, top: float = 0, height: float | None = None) -> Axes:
        """Over the body, or the part of it that begins `top` inches down."""
        width, height = self.look.inner_width - left - right, self.body if height is None else height
        bottom = 1 - (self.top + top + height) / self.height
        box = ((MARGIN + left) / self.look.width, bottom, width / self.look.width, height / self.height)
        return self.look.axes.inset_axes(box) if self.look.axes else self.figure.add_axes(box)

    def inch_axes(self) -> Axes:
        """Bare axes, in which x runs from 0 to 1 across the body and y is inches down from its top."""
        axes, side = self.look.axes or self.axes(), MARGIN / self.look.inner_width
        if self.look.axes:
            axes.set(xlim=(-side, 1 + side), ylim=(self.height - self.top, -self.top))
        else:
            axes.set(xlim=(0, 1), ylim=(self.body, 0))
        axes.set_axis_off()
        return axes

    def mark_row(self, row: Row, top: float, height: float) -> None:
        self.targets.append(Target(row, MARGIN / 2, self.top + top, self.look.width - MARGIN, height))

    def mark_box(self, row: Row, axes: Axes, box: Rectangle) -> None:
        left, bottom, width, height = box.get_bbox().transformed(axes.transData).bounds
        left, bottom, width, height = (side / self.figure.dpi for side in (left, bottom, width, height))
        self.targets.append(Target(row, left, self.height - bottom - height, width, height))

    def mark_point(self, row: Row, axes: Axes, x: float, y: float, side: float = 0.22) -> None:
        across, up = axes.transData.transform((x, y)) / self.figure.dpi
        self.targets.append(Target(row, across - side / 2, self.height - up - side / 2, side, side))


def _heading(answer: Answer, look: Look) -> tuple[list[str], list[str]]:
    if look.is_bare:
        return [], []
    title = answer.title if look.title is None else look.title
    caption = [answer.source]
    if answer.is_drawable:
        row, main = answer.subject or answer.rows[0], look.weights_of(answer)[0]
        counted = f"{row['repo_total']:,} {population(answer.question, row)}"
        if main != "repo":
            counted = f"{row.get(f'{main}_total') or 0:,} {WEIGHTS[main]} of {counted}"
        is_cut = answer.whole_count > len(answer.rows) and answer.question.plot != "releases"
        caption.insert(0, f"n = {counted}" + f"; {len(answer.rows)} of {answer.whole_count:,} rows" * is_cut)
        caption[1:1] = [answer.observed] * (answer.question.plot == "releases")
    bold_ems = look.ems(points=_TITLE_SIZE) / 1.15
    return wrapped(title, bold_ems), [line for part in caption for line in wrapped(part, look.ems())]


def _heading_height(answer: Answer, look: Look) -> float:
    title, caption = _heading(answer, look)
    return MARGIN / 2 if look.is_bare else 2 * MARGIN + _TITLE_LINE * len(title) + _LINE * len(caption) - 0.04


def _footer_height(look: Look, footer: float, keys: Sequence[Key]) -> float:
    lines = max((line + 1 for _, _, line in _key_places(look, keys)), default=0)
    return footer + lines * _LINE + MARGIN / 2


def _key_places(look: Look, keys: Sequence[Key]) -> list[tuple[Key, float, int]]:
    """Matplotlib's own legend does not wrap."""
    places, x, line = [], 0.0, 0
    for key in keys:
        width = _KEY_WIDTH + ems(key.label) * TEXT_SIZE / 72
        if x and x + width > look.inner_width:
            x, line = 0.0, line + 1
        places.append((key, x, line))
        x += width + _KEY_GAP
    return places
