"""Makes any token fit a plot: short enough, and in glyphs that an installed font has."""

import functools

from matplotlib import font_manager
from rich.cells import cell_len, chop_cells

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
def _has_glyph(character: str) -> bool:
    paths = (font_manager.findfont(font_manager.FontProperties(family=[name])) for name in font_families())
    return any(font_manager.get_font(path).get_char_index(ord(character)) for path in paths)


def drawable(text: str) -> str:
    """An escape such as \\u4e2d still tells two tokens apart, where two empty boxes would not."""
    return "".join(c if c.isascii() or _has_glyph(c) else escape_character(c) for c in visible(text))


def fitted(text: str, cells: int) -> str:
    """Cut in the middle, since long names tend to differ at their ends."""
    text = drawable(text[:400])
    if cell_len(text) <= cells:
        return text
    return chop_cells(text, cells - 13)[0] + "…" + chop_cells(text[::-1], 12)[0][::-1]


def wrapped(text: str, cells: int) -> list[str]:
    lines = [""]
    for word in drawable(text).split(" "):
        for piece in chop_cells(word, cells):
            if lines[-1] and cell_len(lines[-1]) + cell_len(piece) >= cells:
                lines.append("")
            lines[-1] = f"{lines[-1]} {piece}".lstrip()
    return lines
