"""Links each dated report to the index, and to the reports before and after it."""

import re
from pathlib import Path

from tokcensus.store.parts import write_atomically

# Where the links stand or, in a report that has none yet, where they go. Strangers' text has no bare "<".
_PLACES = {
    "report.html": re.compile(r'(<body>\n(?:<a class="skip".*\n)?)(<nav id="crawls".*?</nav>\n)?'),
    "report.md": re.compile(r"(# Tokenizer census\n\n)(\[All reports\].*\n\n)?"),
}


def link_reports(reports: Path, snapshot_ids: list[str]) -> None:
    """Updates the links between reports, whose ids come oldest first."""
    for place, snapshot_id in enumerate(snapshot_ids):
        neighbours = {
            "Earlier crawl": snapshot_ids[:place][-1:],
            "Later crawl": snapshot_ids[place + 1 :][:1],
        }
        for name, pattern in _PLACES.items():
            if not (path := reports / snapshot_id / name).is_file():
                continue
            links = {"All reports": "../index.html"}
            links |= {
                f"{label}, {other}": f"../{other}/{name}"
                for label, ids in neighbours.items()
                for other in ids
            }
            page = path.read_bytes().decode()
            if (linked := pattern.sub(rf"\1{_markup(name, links)}", page, count=1)) != page:
                write_atomically(path, linked.encode())


def _markup(name: str, links: dict[str, str]) -> str:
    if name.endswith(".md"):
        return " · ".join(f"[{label}]({address})" for label, address in links.items()) + "\n\n"
    anchors = " · ".join(f'<a href="{address}">{label}</a>' for label, address in links.items())
    return f'<nav id="crawls" aria-label="Other crawls">{anchors}</nav>\n'
