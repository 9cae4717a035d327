"""Makes any token fit a plot: short enough, and in glyphs that an installed font has."""

import functools
from bisect import bisect
from itertools import accumulate

from matplotlib import font_manager
from matplotlib.ft2font import LoadFlags

from tokcensus.escaping import escape_character, visible

_FONTS = (
    *(
        "DejaVu Sans",
        "Noto Sans CJK JP",
        "Noto Sans CJK SC",
        "WenQuanYi Zen Hei",
        "Hiragino Sans",
        "Microsoft YaHei",
    ),
    *("Malgun Gothic", "Noto Sans Thai", "Loma", "Thonburi", "Leelawadee UI", "Noto Sans Devanagari"),
    "Arial Unicode MS",
)


@functools.cache
def font_families() -> list[str]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return [name for name in _FONTS if name in installed]


@functools.cache
def _advance(character: str) -> float | None:
    """The character's width in ems, or None if no installed font has it."""
    for name in font_families():
        font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties(family=[name])))
        if font.get_char_index(ord(character)):
            font.set_size(10, 72)
            return font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 2**16 / 10
    return None


def drawable(text: str) -> str:
    """An escape such as \\u4e2d still tells two tokens apart, where two empty boxes would not."""
    return "".join(escape_character(c) if _advance(c) is None else c for c in visible(text))


def ems(text: str) -> float:
    return sum(_advance(character) or 0 for character in text)


def _leading(text: str, width: float) -> str:
    return text[: max(bisect(list(accumulate(map(ems, text))), width), 1)]


def fitted(text: str, width: float) -> str:
    """Cut in the middle, since long names tend to differ at their ends."""
    text = drawable(text if len(text) < 400 else text[:200] + text[-200:])
    if ems(text) <= width:
        return text
    end = min(7, width / 3)
    return _leading(text, width - end - 1) + "…" + _leading(text[::-1], end)[::-1]


def wrapped(text: str, width: float) -> list[str]:
    rest, lines = drawable(text), []
    while rest:
        line = _leading(rest, width)
        if line != rest and " " in line:
            line = line.rpartition(" ")[0] or line
        lines.append(line)
        rest = rest[len(line) :].lstrip(" ")
    return lines
