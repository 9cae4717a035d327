"""What a caller may choose about a plot."""

from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes

from tokcensus.errors import TokcensusError
from tokcensus.report.figures import Answer
from tokcensus.report.wording import WEIGHTS

MARGIN = 0.12
# In points. Type is never scaled with the size, so that a narrow plot stays legible.
TEXT_SIZE = 9.5
_ALL_WEIGHTS = tuple(WEIGHTS)
# At a low resolution, text comes out this much wider than its font says.
_HINTING = 1.05
_NARROWEST, _NARROWEST_AXES, _LARGEST = 2.5, 2, 50


@dataclass(frozen=True)
class Look:
    # In inches. The default fills a phone's screen at nearly its own size.
    width: float = 4.2
    height: float | None = None
    title: str | None = None
    # The first that the answer has is the main one.
    weights: tuple[str, ...] = _ALL_WEIGHTS
    # With no title, caption, legend or axis, for a page that says those itself.
    is_bare: bool = False
    # The user's own, which the whole plot then fills.
    axes: Axes | None = None

    @property
    def inner_width(self) -> float:
        return self.width - 2 * MARGIN

    def ems(self, inches: float | None = None, points: float = TEXT_SIZE) -> float:
        """How much text fits into these inches, or else across the plot."""
        return (self.inner_width if inches is None else inches) * 72 / points / _HINTING

    def weights_of(self, answer: Answer) -> list[str]:
        return [w for w in self.weights if any(row.get(f"{w}_share") is not None for row in answer.rows)]


def choose_look(
    answer: Answer,
    size: float | tuple[float, float] | None,
    title: str | None,
    weights: str | Sequence[str] | None,
    axes: Axes | None = None,
) -> Look:
    if axes is not None and size is not None:
        raise TokcensusError("size does not go with ax, whose own size the plot takes")
    sides = _checked_size(size) if axes is None else _size_of(axes)
    names = _ALL_WEIGHTS if weights is None else [weights] if isinstance(weights, str) else weights
    chosen = tuple(dict.fromkeys(str(name).removesuffix("s") for name in names))
    if not chosen or not set(chosen) <= set(_ALL_WEIGHTS):
        raise TokcensusError(f"weights are any of repos, tokenizers, owners and downloads; not {weights!r}")
    look = Look(sides[0], sides[1] if len(sides) == 2 else None, title, chosen, axes=axes)
    if answer.is_drawable and not look.weights_of(answer):
        raise TokcensusError(f"this result has no shares by {' or '.join(f'{name}s' for name in chosen)}")
    return look


def _checked_size(size: float | tuple[float, float] | None) -> list[float]:
    sides = [Look.width] if size is None else list(size) if isinstance(size, Sequence) else [size]
    are_inches = all(isinstance(side, int | float) and 0 < side <= _LARGEST for side in sides)
    if len(sides) not in (1, 2) or not are_inches or sides[0] < _NARROWEST:
        raise TokcensusError(
            f"size is a width from {_NARROWEST} to {_LARGEST} inches, or a width and a height; not {size!r}"
        )
    return sides


def _size_of(axes: Axes) -> list[float]:
    if not isinstance(axes, Axes) or (figure := axes.get_figure(root=True)) is None:
        raise TokcensusError(f"ax is one matplotlib Axes, not a {type(axes).__name__}")
    axes.set_axis_off()
    if engine := figure.get_layout_engine():  # which gives the axes the room of their ticks
        engine.execute(figure)
    width, height = (float(side) / figure.dpi for side in axes.bbox.size)
    if width < _NARROWEST_AXES:
        raise TokcensusError(f"ax is {width:.1f} inches wide, and a plot needs {_NARROWEST_AXES}")
    return [width, height]
