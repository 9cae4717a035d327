"""What a crawl was asked for, and how it ended."""

from typing import Literal, NamedTuple
from urllib.parse import quote

import msgspec

from tokcensus.files.records import Spending, digest
from tokcensus.store.older_formats.snapshots import FORMAT_1_FILE_NAMES
from tokcensus.store.parts import Part

FORMAT_VERSION = 5
_FAMILIES = ["t5", "donut", "other"]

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
    # A listing of only these owners' models, with the private ones if a token was set.
    authors: tuple[str, ...] = ()
    sees_private: bool = False

    @property
    def id(self) -> str:
        fields = msgspec.structs.asdict(self)
        if not self.authors:  # the id that the scope had before there were such fields
            del fields["authors"], fields["sees_private"]
        return digest(fields)

    @property
    def reads_whole_listing(self) -> bool:
        return "all" in self.families or self.discovery == "complete"

    def covers(self, other: "Scope") -> bool:
        """Whether every repo that `other` can find is a candidate here too."""
        if not self.source == other.source == "listing" or self.authors or other.authors:
            return self == other
        has_families = "all" in self.families or set(other.families) <= set(self.families)
        has_routes = self.discovery == "complete" or other.discovery == "tags"
        return self.endpoint == other.endpoint and has_families and has_routes


class CrawlBuilds(NamedTuple):
    """The fields of a manifest that name builds."""

    builds: tuple[str, ...] = ()
    timeline_builds: tuple[str, ...] = ()


NO_BUILDS = CrawlBuilds()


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
    parts: tuple[Part, ...] = ()
    # The names that the crawl looked for in each folder.
    file_names: tuple[str, ...] = FORMAT_1_FILE_NAMES
    private_count: int = 0
    # Local inputs that are models of a Hub cache.
    cached_count: int = 0
    # The exact builds that the crawl loads under. Its report compares the first with the last.
    builds: tuple[str, ...] = ()
    # If it was given more than two: those of its timeline, installed or not. Each is held against the first.
    timeline_builds: tuple[str, ...] = ()

    @property
    def is_complete(self) -> bool:
        return self.incomplete_reason is None

    @property
    def has_hub_names(self) -> bool:
        """Whether each `repo_id` is a name on the Hub, by which a release may pick another class."""
        return self.scope.source not in ("paths", "constructed") or self.cached_count > 0

    @property
    def is_believed(self) -> bool:
        """Complete, or short of it only because repos failed."""
        return self.is_listing_finished and not self.has_collapsed

    @property
    def surveyed_families(self) -> list[str]:
        is_filtered = self.kind in ("census", "top", "sample") and "all" not in self.scope.families
        return list(self.scope.families) if is_filtered else _FAMILIES

    def widens(self, other: "Manifest") -> bool:
        """Whether both are censuses, and this one looked for all that the other did, and more."""
        is_other_census = self.kind == other.kind == "census" and self.scope_id != other.scope_id
        return is_other_census and self.scope.covers(other.scope)

    @property
    def population(self) -> str:
        scope, count = self.scope, f"{self.repo_count:,} repo{'' if self.repo_count == 1 else 's'}"
        families = " and ".join({"t5": "T5", "donut": "Donut"}.get(name, name) for name in scope.families)
        method = "by tag" if scope.discovery == "tags" else "in the whole listing"
        frame = (
            "all listed models" if "all" in scope.families else f"the {families} candidates found {method}"
        )
        if scope.authors:
            models = "models" if scope.sees_private else "public models"
            owned = f"the {models} of {' and '.join(scope.authors)}"
            frame = owned if "all" in scope.families else f"the {families} candidates among {owned}"
            frame += ", and repos chosen by name" if scope.inputs else ""
        local = "cached models" if self.cached_count == self.repo_count > 0 else "local folders or files"
        return {
            "census": f"a census of {frame}: {count}"
            if self.is_listing_finished
            else f"{count} from {frame}",
            "top": f"the {count} most downloaded of {frame}",
            "sample": f"a random sample (seed {scope.seed}) of {count} from {self.listed_count:,}, {frame}",
            "named": f"{count} chosen by name; that is no sample of the Hub",
            "local": f"{self.repo_count:,} {local}; these are not Hub figures",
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


class ManifestRow(msgspec.Struct):
    """A manifest as SQL sees it."""

    snapshot_id: str
    sequence: int
    started_at: str
    finished_at: str
    endpoint: str | None
    scope_id: str
    kind: str
    population: str
    repo_count: int
    is_complete: bool
    is_listing_finished: bool
    incomplete_reason: str | None
    caveats: tuple[str, ...]
    discovery: str | None
    skips_config: bool
    api_requests: int | None = None
    resolver_requests: int | None = None
    cdn_requests: int | None = None
    rate_limited_requests: int | None = None
    api_units: int | None = None
    resolver_units: int | None = None


def manifest_row(manifest: Manifest) -> ManifestRow:
    scope = manifest.scope
    return ManifestRow(
        endpoint=scope.endpoint,
        discovery=scope.discovery if scope.source == "listing" else None,
        **{
            name: getattr(manifest, name) for name in ManifestRow.__struct_fields__ if hasattr(manifest, name)
        },
        **(msgspec.structs.asdict(manifest.spending) if manifest.spending else {}),
    )
