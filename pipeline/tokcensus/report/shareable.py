"""Chooses what an export holds: nothing of private repos, and nothing of unrelated crawls."""

import contextlib
import re
from typing import NamedTuple

from msgspec.structs import replace

from tokcensus.analysis.survey import Survey
from tokcensus.catalog import script
from tokcensus.errors import TokcensusError
from tokcensus.sql import Row
from tokcensus.store.history import trend_crawls
from tokcensus.store.manifest import Manifest
from tokcensus.store.parts import DamagedStoreError

_CRAWL_TABLES = (
    *("crawl_repos", "inputs", "rule_results", "predictions", "token_sets", "tag_names"),
    *("near_duplicate_names", "vocabulary_roots", "placements", "bare_models", "crawled", "damaged_repos"),
    *("input_repos", "input_owners", "input_examples", "yearly_traits"),
)
_VERIFIED_TABLES = ("crawl_folders", "verified_variants", "verifications", "comparisons")
_HISTORY_TABLES = ("kept_changes", "crawl_traits")
# `select_shareable` puts these into the schema `exported`.
SHARED_TABLES = (*_CRAWL_TABLES, *_VERIFIED_TABLES, *_HISTORY_TABLES)
_WITHOUT_PRIVATE = ("export/public_inputs", "keep/2_placements", "export/hidden_bases", "keep/3_weights")


class Shareable(NamedTuple):
    manifest: Manifest
    previous: Manifest | None


def select_shareable(survey: Survey, *, includes_private: bool) -> Shareable:
    connection, manifest = survey.connection, survey.manifest
    owners = [] if includes_private else survey.lookup("private_by_owner")
    if owners and sum(owner["private_repos"] for owner in owners) == manifest.repo_count:
        raise TokcensusError("every repo of this crawl is private; --include-private exports them")
    connection.execute("CREATE SCHEMA exported")
    if owners:
        connection.execute("SET search_path = 'exported,main'")
        for name in _WITHOUT_PRIVATE:
            connection.execute(script(name))
        connection.execute("RESET search_path")
        manifest = _public_part(survey, owners)
    else:
        for table in _CRAWL_TABLES:
            connection.execute(f"CREATE VIEW exported.{table} AS FROM main.{table}")
    connection.execute(script("export/verified"))
    previous = _select_history(survey, includes_private)
    return Shareable(_without_places(manifest), previous and _without_places(previous))


def _select_history(survey: Survey, includes_private: bool) -> Manifest | None:
    """Gives the crawl that the exported changes are held against. A damaged old crawl is done without."""
    shown, previous, connection = survey.manifest, survey.previous, survey.connection

    def may_share(*crawls: Manifest) -> bool:
        return includes_private or not any(crawl.private_count for crawl in (shown, *crawls))

    compared, changes = None, "FROM main.kept_changes LIMIT 0"
    if previous and may_share(previous) and _is_related(previous, shown):
        with contextlib.suppress(DamagedStoreError):
            survey.prepare("changes")
            compared, changes = previous, "FROM main.kept_changes"
    traits = "SELECT getvariable('snapshot_id') AS snapshot_id, * FROM exported.yearly_traits"
    traits += "" if shown.is_complete else " LIMIT 0"
    if may_share(*trend_crawls(survey.source.manifests(), shown)):
        with contextlib.suppress(DamagedStoreError):
            survey.prepare("crawl_traits")
            traits = "FROM main.crawl_traits"
    connection.execute(f"CREATE TABLE exported.kept_changes AS {changes}")
    connection.execute(f"CREATE TABLE exported.crawl_traits AS {traits}")
    return compared


def _is_related(previous: Manifest, shown: Manifest) -> bool:
    """Changes name the repos of both crawls, and the earlier one may be of the user's own choosing."""
    return shown.scope.covers(previous.scope) or previous.scope.covers(shown.scope)


def _without_places(manifest: Manifest) -> Manifest:
    is_local = manifest.scope.source == "paths"
    return replace(
        manifest, parts=(), scope=replace(manifest.scope, inputs=()) if is_local else manifest.scope
    )


def _public_part(survey: Survey, owners: list[Row]) -> Manifest:
    """Any figure in a caveat or a reason may count private repos."""
    manifest, scope = survey.manifest, survey.manifest.scope
    hidden = {owner["owner"].lower() for owner in owners if not owner["public_repos"]}
    authors = tuple(author for author in scope.authors if author.lower() not in hidden)
    public = {row["repo_id"].lower() for row in survey.rows("SELECT repo_id FROM exported.crawl_repos")}
    inputs = tuple(name for name in scope.inputs if name.partition("@")[0].lower() in public)
    scope = replace(scope, authors=authors, inputs=inputs, sees_private=False)
    repo_count = manifest.repo_count - sum(owner["private_repos"] for owner in owners)
    return replace(
        manifest,
        scope=scope,
        scope_id=scope.id,
        kind=manifest.kind if authors or not manifest.scope.authors else "named",
        repo_count=repo_count,
        listed_count=manifest.listed_count - (manifest.repo_count - repo_count),
        private_count=0,
        spending=None,
        incomplete_reason=manifest.incomplete_reason and "not all that was asked for could be read",
        caveats=tuple(caveat for caveat in manifest.caveats if not re.search(r"\d", caveat)),
    )
