"""The options that `crawl`, `periodic` and `verify` share, and the scope that they ask for."""

from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from tokcensus.errors import TokcensusError
from tokcensus.store.manifest import Scope

# Four new files a repo, at two resolver units each, still fit the anonymous 3,000 of one window.
DEFAULT_LIMIT = 350


class Family(StrEnum):
    t5 = "t5"
    donut = "donut"
    all = "all"


class Discovery(StrEnum):
    tags = "tags"
    complete = "complete"


Limit = Annotated[
    str | None,
    typer.Option(metavar="N|all", help=f"The N most downloaded repos.  [default: {DEFAULT_LIMIT}]"),
]
Families = Annotated[list[Family] | None, typer.Option("--family", help="Repeatable.  [default: t5 donut]")]
Route = Annotated[
    Discovery | None,
    typer.Option(
        "--discovery",
        help="`complete` walks the whole listing to find what tags miss.  "
        "[default: complete with --limit all, else tags]",
    ),
]
Sample = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Draw N repos at random from the full listing.")
]
Seed = Annotated[
    int | None, typer.Option(min=0, max=2**62, metavar="S", help="The sample's seed.  [default: 0]")
]
Repos = Annotated[
    list[str] | None, typer.Option("--repo", metavar="ID[@REV]...", help="These repos, with no listing.")
]
ReposFile = Annotated[Path | None, typer.Option(metavar="FILE", help="A list or CSV of repo ids or URLs.")]
Author = Annotated[
    list[str] | None,
    typer.Option("--author", metavar="NAME...", help="All their models; with a token, the private ones too."),
]
Paths = Annotated[
    list[Path] | None, typer.Option("--path", metavar="FILE_OR_DIR...", help="Local files, with no network.")
]
HfCache = Annotated[
    list[Path] | None,
    typer.Option("--hf-cache", metavar="[DIR]", help="The models in a Hub cache.  [default: those in use]"),
]
Workers = Annotated[int, typer.Option(min=1, max=128, help="Repos fetched at once.")]
Trees = Annotated[
    bool, typer.Option("--tree/--no-tree", help="Spend spare api quota to skip files already held.")
]
MaxFailed = Annotated[
    int, typer.Option(min=0, metavar="N", help="Failed repos that a complete crawl may have.")
]
Config = Annotated[
    bool,
    typer.Option("--config/--no-config", help="Fetch config.json even where the family is known without it."),
]
AcceptCollapse = Annotated[
    bool,
    typer.Option(
        "--accept-collapse", help="Believe an empty or much smaller listing, or a mass of refusals."
    ),
]


@dataclass(frozen=True)
class Selection:
    limit: str | None = None
    families: list[Family] | None = None
    discovery: Discovery | None = None
    sample: int | None = None
    seed: int | None = None
    repos: list[str] | None = None
    repos_file: Path | None = None
    authors: list[str] | None = None

    @property
    def names_repos(self) -> bool:
        return bool(self.repos or self.repos_file)

    def refuse_listing_options(self) -> None:
        if self.limit or self.families or self.sample or self.discovery is Discovery.complete:
            raise TokcensusError(
                "--limit, --family, --discovery and --sample shape a listing; named inputs have none"
            )

    def scope(self, endpoint: str) -> Scope:
        from tokcensus.sources.repo_lists import read_repos_file
        from tokcensus.sources.repo_names import distinct_repos, parse_repo

        if self.seed is not None and not self.sample:
            raise TokcensusError("--seed goes with --sample")
        if self.names_repos:
            self.refuse_listing_options()
        from_file = read_repos_file(self.repos_file) if self.repos_file else []
        named = distinct_repos([*map(parse_repo, self.repos or []), *from_file])
        if self.authors:
            return self._author_scope(endpoint, self.authors, named)
        return Scope("repos", endpoint, inputs=named) if named else self._listing_scope(endpoint)

    def _author_scope(self, endpoint: str, authors: list[str], named: tuple[str, ...]) -> Scope:
        """Every model of theirs, unless --family or --limit asks for fewer."""
        from tokcensus.hub.settings import configured_token
        from tokcensus.sources.repo_names import parse_author

        if self.sample or self.discovery is Discovery.tags:
            raise TokcensusError(
                "--author reads their whole listing, so it takes no --sample or --discovery tags"
            )
        listing = replace(
            self,
            limit=self.limit or "all",
            families=self.families or [Family.all],
            discovery=Discovery.complete,
        )
        return msgspec.structs.replace(
            listing._listing_scope(endpoint),
            inputs=named,
            authors=tuple(sorted(set(map(parse_author, authors)))),
            sees_private=bool(configured_token()),
        )

    def _listing_scope(self, endpoint: str) -> Scope:
        limit, sample = self.limit, self.sample
        if limit not in (None, "all") and sample:
            raise TokcensusError("--sample draws from the full listing, so it does not go with --limit N")
        if (
            limit is not None
            and limit != "all"
            and not (limit.isdecimal() and 0 < len(limit.lstrip("0")) < 10)
        ):
            raise TokcensusError(f"--limit takes a whole number above 0, or `all`, not {limit!r}")
        asked = {family.value for family in self.families or (Family.t5, Family.donut)}
        discovery = self.discovery or (
            Discovery.complete if limit == "all" and not sample else Discovery.tags
        )
        return Scope(
            "listing",
            endpoint,
            families=("all",) if "all" in asked else tuple(sorted(asked, reverse=True)),
            discovery="complete" if discovery is Discovery.complete or "all" in asked else "tags",
            limit=None if sample or limit == "all" else int(limit or DEFAULT_LIMIT),
            sample=sample,
            seed=(self.seed or 0) if sample else None,
        )
