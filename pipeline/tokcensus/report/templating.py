"""Loads the HTML and Markdown templates."""

import re
from pathlib import Path

import jinja2
from jinja2.runtime import Context
from markupsafe import Markup

from tokcensus.escaping import markdown_text, shortened, visible
from tokcensus.report.formats import cell_text

TEMPLATES = Path(__file__).parent / "templates"


def template(name: str) -> jinja2.Template:
    """Loads a template. It escapes every value for its kind of page, unless that is marked safe."""
    is_html = name.endswith(".html")

    def finalize(value: object) -> object:
        if isinstance(value, Markup):
            return value
        return visible(cell_text(value)) if is_html else markdown_text(cell_text(value))

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=is_html,
        finalize=finalize,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "shortened": shortened,
        "thousands": lambda n: "" if n is None else f"{n:,}",
        "breakable": _breakable,
        "with_rule_links": _html_rule_links if is_html else _markdown_rule_links,
    }
    return environment.get_template(name)


def _breakable(name: str) -> Markup:
    """Lets a long name break after a slash or an underscore."""
    return Markup("<wbr>").join(re.split(r"(?<=[/_])", visible(name)))


@jinja2.pass_context
def _html_rule_links(context: Context, text: str) -> Markup:
    link = Markup('<a class="code" href="#rule-{}">{}</a>')
    return Markup().join(
        link.format(part, part) if is_code else part
        for part, is_code in _split_at_codes(context, visible(text))
    )


@jinja2.pass_context
def _markdown_rule_links(context: Context, text: str) -> Markup:
    parts = _split_at_codes(context, text)
    return Markup(
        "".join(f"[{part}](#{part.lower()})" if is_code else markdown_text(part) for part, is_code in parts)
    )


def _split_at_codes(context: Context, text: str) -> list[tuple[str, bool]]:
    """Splits a text at the codes of the rules that the page lists, to link those."""
    codes = {rule.code for rule in context["rules"]}
    return [(part, part in codes) for part in re.split(r"(?<![!\w])([A-Z][A-Z0-9_]+)\b", text)]
