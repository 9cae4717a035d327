"""Text that reads the same in a terminal, in an assertion's message and in a notebook."""

import html
import textwrap

from tokcensus.escaping import visible

_WIDTH = 100


def wrapped(lead: str, text: str, indent: int | None = None) -> list[str]:
    """A word is never cut, since it may be a link or a name to copy."""
    margin = " " * (len(lead) if indent is None else indent)
    wrapper = textwrap.TextWrapper(_WIDTH, lead, margin, break_on_hyphens=False, break_long_words=False)
    return wrapper.wrap(visible(text))


class Printable:
    """A result that shows as its command prints it."""

    __slots__ = ()

    def lines(self) -> list[str]:
        raise NotImplementedError

    def __str__(self) -> str:
        return "\n".join(map(visible, self.lines())).rstrip()

    def _repr_html_(self) -> str:
        verdict, _, details = html.escape(str(self)).partition("\n")
        # MathJax leaves a <pre> alone, so a token with a dollar sign stays text.
        return f'<pre style="white-space: pre-wrap"><b>{verdict}</b>\n{details}</pre>'
