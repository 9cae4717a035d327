"""What a crawl was asked for, and how it ended."""

from typing import Literal
from urllib.parse import quote

import msgspec

from tokcensus.files.records import Spending, digest

FORMAT_VERSION = 2

Source = Literal["listing", "repos", "paths", "constructed"]
Kind = Literal["census", "top", "sample", "named", "local", "constructed"]


class Scope(msgspec.Struct, frozen=True):
    """Crawls with equal scopes describe the same population, so they can be compared."""

    source: Source
    endpoint: str | None = None
    families: tuple[str, ...] = ()
    discovery: Literal["tags", "complete"] = "tags"
    limit: int | None = None
    sample: int | None = None
    seed: int | None = None
    inputs: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return digest(self)

    def covers(self, other: "Scope") -> bool:
        """Whether every repo that `other` can find is a candidate here too."""
        if not self.source == other.source == "listing":
            return self == other
        has_families = "all" in self.families or set(other.families) <= set(self.families)
        has_routes = self.discovery == "complete" or other.discovery == "tags"
        return self.endpoint == other.endpoint and has_families and has_routes


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    snapshot_id: str
    sequence: int
    tokcensus_version: str
    started_at: str
    finished_at: str
    scope: Scope
    # Kept as written, so that a later field in Scope cannot split a series.
    scope_id: str
    kind: Kind
    is_listing_finished: bool
    incomplete_reason: str | None
    listed_count: int
    repo_count: int
    # Format 1 has none of these.
    skips_config: bool = False
    has_collapsed: bool = False
    spending: Spending | None = None
    # What a reader should know, although it leaves the crawl complete.
    caveats: tuple[str, ...] = ()
    # The last crawl that `periodic` had reported when it made this one.
    compared_with: str | None = None

    @property
    def is_complete(self) -> bool:
        return self.incomplete_reason is None

    @property
    def is_believed(self) -> bool:
        """Complete, or short of it only because repos failed."""
        return self.is_listing_finished and not self.has_collapsed

    @property
    def population(self) -> str:
        scope, count = self.scope, f"{self.repo_count:,} repo{'' if self.repo_count == 1 else 's'}"
        families = " and ".join({"t5": "T5", "donut": "Donut"}.get(name, name) for name in scope.families)
        method = "by tag" if scope.discovery == "tags" else "in the whole listing"
        frame = (
            "all listed models" if "all" in scope.families else f"the {families} candidates found {method}"
        )
        return {
            "census": f"a census of {frame}: {count}"
            if self.is_listing_finished
            else f"{count} from {frame}",
            "top": f"the {count} most downloaded of {frame}",
            "sample": f"a random sample (seed {scope.seed}) of {count} from {self.listed_count:,}, {frame}",
            "named": f"{count} chosen by name; that is no sample of the Hub",
            "local": f"{self.repo_count:,} local folders or files; these are not Hub figures",
            "constructed": f"{self.repo_count:,} constructed example repos; these are not Hub figures",
        }[self.kind]

    @property
    def summary(self) -> str:
        caveat = "" if self.is_complete else f" Incomplete: {self.incomplete_reason}."
        return " ".join([f"{self.snapshot_id}: {self.population}.{caveat}", *self.caveats])

    def link(self, repo_id: str, revision: str | None, subfolder: str | None) -> str | None:
        """A tokenizer's folder at its commit; None for local and constructed ones."""
        if self.scope.endpoint is None or revision is None:
            return None
        return f"{self.scope.endpoint}/" + quote(f"{repo_id}/tree/{revision}/{subfolder or ''}").rstrip("/")
