"""How to cite one crawl."""

import re
from typing import NamedTuple
from urllib.parse import quote

from tokcensus.store.manifest import Manifest

_AUTHOR = "The tokcensus project"


class Citation(NamedTuple):
    text: str
    bibtex: str


def citation(manifest: Manifest, version: str, address: str | None = None) -> Citation:
    year, title = manifest.finished_at[:4], f"Tokenizer census, crawl {manifest.snapshot_id}"
    of_hub = f"Crawl of {manifest.scope.endpoint}" if manifest.scope.endpoint else "Crawl"
    state = "" if manifest.is_complete else " It is incomplete."
    note = (
        f"{of_hub} on {manifest.finished_at[:10]}: {manifest.population}.{state} "
        f"Analysed by tokcensus {version}"
    )
    fields = {"author": f"{{{_AUTHOR}}}", "title": f"{{{_tex(title)}}}", "year": year, "note": _tex(note)}
    if address:
        fields["url"] = re.sub(r"[^\w:/.~-]", lambda match: quote(match[0]), address)
    lines = [f"  {name} = {{{value}}}," for name, value in fields.items()]
    bibtex = "\n".join([f"@misc{{tokcensus-{manifest.snapshot_id},", *lines, "}"])
    return Citation(f"{_AUTHOR} ({year}). {title}. {note}. {address or ''}".rstrip(), bibtex)


def _tex(text: str) -> str:
    """Drops the characters that could run in TeX or close a fence in Markdown."""
    return re.sub(r"[_%&#]", r"\\\g<0>", re.sub(r"[^\w ,.:;/()%&#+-]", " ", text))
