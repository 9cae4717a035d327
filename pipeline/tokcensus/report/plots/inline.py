"""Makes a plot part of a page: it follows the page's theme, and each of its rows is a link."""

import re
from collections.abc import Callable
from xml.etree import ElementTree

from matplotlib.figure import Figure

from tokcensus.escaping import shortened, visible
from tokcensus.query.sql import Row
from tokcensus.report.figures import Answer
from tokcensus.report.plots.canvas import COLOURS, HEADING_ID, Plot

_VARIABLES = {colour: f"var(--{name})" for name, colour in COLOURS.items()}
_COLOUR = re.compile(r"#[0-9a-f]{6}\b")
_POINTS = 72


def inline_svg(svg: bytes, plot: Figure, answer: Answer, name: str, link: Callable[[Row], str | None]) -> str:
    """The page has the title as text, so the plot's own is cut off. `name` keeps its ids apart."""
    assert isinstance(plot, Plot)
    root = ElementTree.fromstring(svg)
    for parent in root.iter():
        parent.tag = parent.tag.partition("}")[2]
        parent[:] = [child for child in parent if child.get("id") != HEADING_ID and "}style" not in child.tag]
        parent.attrib = {key.rpartition("}")[2]: value for key, value in parent.attrib.items()}
        _rename_and_recolour(parent, name)
    width, height = plot.get_size_inches() * _POINTS
    top = plot.heading_height * _POINTS
    root.attrib = {
        "viewBox": f"0 {top:.1f} {width:.1f} {height - top:.1f}",
        "class": "plot",
        "role": "group",
        "aria-label": visible(f"{answer.title}. {answer.sentence}"),
    }
    for row, *box in plot.targets:
        if address := link(row):
            anchor = ElementTree.SubElement(root, "a", href=address)
            label = visible(shortened(answer.label(row), 300))
            ElementTree.SubElement(anchor, "title").text = f"{label}: list the repos ({row['repos']:,})"
            sides = zip(("x", "y", "width", "height"), box, strict=True)
            ElementTree.SubElement(
                anchor, "rect", {side: f"{inches * _POINTS:.1f}" for side, inches in sides}
            )
    return ElementTree.tostring(root, encoding="unicode")


def _rename_and_recolour(element: ElementTree.Element, name: str) -> None:
    if element.tag == "g":
        element.attrib.pop("id", None)
    for key in element.attrib.keys() & {"id", "href", "clip-path"}:
        value = element.attrib[key]
        element.set(key, f"{name}-{value}" if key == "id" else value.replace("#", f"#{name}-"))
    if style := element.get("style"):
        element.set("style", _COLOUR.sub(lambda match: _VARIABLES.get(match[0], match[0]), style))
    if element.tag not in ("text", "tspan"):
        element.text = None
    element.tail = None
