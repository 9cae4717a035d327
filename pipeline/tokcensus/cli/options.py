"""Options that several commands share."""

import re
from enum import StrEnum
from itertools import zip_longest
from pathlib import Path
from typing import Annotated

import typer

from tokcensus.errors import TokcensusError

DEFAULT_STORE = Path("data")
_TAKE_SEVERAL = frozenset(
    {"--repo", "--path", "--family", "--transformers", "--verify", "--finding", "--author", "--hf-cache"}
    | {"--with", "--target", "--ignore"}
)
_HF_CACHE = "--hf-cache"
_CODES = re.compile(r"[A-Z0-9_,]+")
_OPENING_COMMENT = re.compile(r"--[^=\s]*\s")


class TableFormat(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


class TextFormat(StrEnum):
    text = "text"
    json = "json"


StoreOption = Annotated[
    Path,
    typer.Option(
        "--store", metavar="DIR", help="The store. To read only, also an export or hf://datasets/OWNER/NAME."
    ),
]
SnapshotOption = Annotated[
    str | None, typer.Option("--snapshot", metavar="ID", help="A crawl other than the latest.")
]
TableFormatOption = Annotated[TableFormat, typer.Option("--format")]
TextFormatOption = Annotated[TextFormat, typer.Option("--format")]
WhereOption = Annotated[
    str | None, typer.Option("--where", metavar="SQL", help="A predicate over `tokenizers`.")
]
FindingOption = Annotated[
    list[str] | None,
    typer.Option("--finding", metavar="CODE...", help="Tokenizers with any of these findings."),
]
TextsOption = Annotated[
    Path | None,
    typer.Option("--texts", metavar="FILE", help="Your own texts: one a line, or .csv, .json or .jsonl."),
]
PackagesOption = Annotated[
    list[str] | None,
    typer.Option("--with", metavar="PACKAGE...", help="More packages for the builds, such as fugashi."),
]
IncludePrivateOption = Annotated[
    bool,
    typer.Option("--include-private", help="Keep private repos, and what a token read of gated ones."),
]
CoverOption = Annotated[
    str,
    typer.Option(
        "--cover", metavar="SHARE", help="Stop at this share of the matches' downloads: 0.9 or 90%."
    ),
]


def parse_share(text: str) -> float:
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = 0
    if not 0 < share <= 1:
        raise TokcensusError(f"--cover takes a share above 0 and up to 1, such as 0.9 or 90%, not {text!r}")
    return share


def shield_sql(arguments: list[str]) -> list[str]:
    """Puts a space before SQL that opens with a comment, which would pass for an option."""
    return [f" {argument}" if _OPENING_COMMENT.match(argument) else argument for argument in arguments]


def spread_values(arguments: list[str]) -> list[str]:
    """Turns `--path a b` into `--path a --path b`, and gives a bare `--hf-cache` its default.

    Typer takes neither several values nor an optional one.
    """
    spread: list[str] = []
    option = None
    for argument, following in zip_longest(arguments, arguments[1:], fillvalue="-"):
        if argument.startswith("-"):
            option = argument if argument in _TAKE_SEVERAL else None
        elif option == "--ignore" and spread[-1] != option and not _CODES.fullmatch(argument):
            option = None  # it is the folder, as pre-commit's `args` may have it last
        elif option and spread[-1] != option:
            spread.append(option)
        spread.append(argument)
        if argument == _HF_CACHE and following.startswith("-"):
            from tokcensus.sources.cache_layout import default_caches

            spread[-1:] = (word for cache in default_caches() for word in (_HF_CACHE, cache))
    return spread
