"""Reads repo names as people type and paste them: ids and Hub URLs."""

import re
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit

from tokcensus.errors import TokcensusError
from tokcensus.escaping import shortened

_NAME = r"\w[\w.-]{0,127}"
_REPO = re.compile(rf"({_NAME}(?:/{_NAME})?)(?:@(?!\.+$)(\S+))?", re.ASCII)
_URL = re.compile(r"https?://|(?:www\.)?(?:huggingface\.co|hf\.co)/", re.IGNORECASE)
_HUB_URL = re.compile(r"(https?://)?(www\.)?(huggingface|hf)\.co/", re.IGNORECASE)
_ROUTES = ("tree", "blob", "resolve", "raw", "commit")


def parse_repo(text: str) -> str:
    """`owner/name` or `owner/name@revision`."""
    spec = text.strip().strip("'\"").rstrip("/")
    if _URL.match(spec):
        parts = urlsplit(spec if "://" in spec else f"//{spec}").path.strip("/").split("/")
        if parts[0] in ("datasets", "spaces"):
            raise TokcensusError(f"{shortened(text, 80)!r} is one of the Hub's {parts[0]}, not a model")
        length = 1 if len(parts) > 2 and parts[1] in _ROUTES and parts[2] not in _ROUTES else 2
        route = parts[length:]
        revision = unquote(route[1]) if len(route) > 1 and route[0] in _ROUTES else "main"
        if revision == "refs" and route[2:3] == ["pr"]:
            revision = "/".join(route[1:4])
        spec = "/".join(parts[:length]) + ("" if revision == "main" else f"@{revision}")
    if not _REPO.fullmatch(spec):
        raise TokcensusError(
            f"{shortened(text, 80)!r} is not a repo id; write owner/name or owner/name@revision"
        )
    return spec


def parse_author(text: str) -> str:
    """A user's or an organisation's name, or the address of their page."""
    name = text.strip().strip("'\"").strip("/").removeprefix("@")
    if _URL.match(name):
        name = urlsplit(name if "://" in name else f"//{name}").path.strip("/").removesuffix("/models")
    if not re.fullmatch(_NAME, name, re.ASCII):
        raise TokcensusError(
            f"{shortened(text, 80)!r} is not an author; write the part before a repo id's slash"
        )
    return name


def distinct_repos(specs: Iterable[str]) -> tuple[str, ...]:
    chosen: dict[str, str] = {}
    for spec in specs:
        repo_id, _, revision = spec.partition("@")
        earlier = chosen.setdefault(repo_id.lower(), spec)
        if (earlier.partition("@")[2] or "main") != (revision or "main"):
            raise TokcensusError(
                f"{earlier} and {spec} are two revisions of one repo; a crawl holds one of each"
            )
    return tuple(sorted(chosen.values()))


def is_full_name(text: str) -> bool:
    """Whether it can hardly be anything but a repo. A bare `t5-small` could be a title, and 1/2 a date."""
    try:
        name = parse_repo(text).partition("@")[0]
    except TokcensusError:
        return False
    is_pair = "/" in name and "://" not in text and not re.fullmatch(r"[\d./]+|n/a", name, re.IGNORECASE)
    return bool(_HUB_URL.match(text.strip())) or is_pair
