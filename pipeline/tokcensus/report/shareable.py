"""Chooses what may be shared: nothing of private repos, no file of gated ones, and no unrelated crawl."""

import contextlib
import re
from typing import NamedTuple

from msgspec.structs import replace

from tokcensus.errors import TokcensusError
from tokcensus.query.catalog import lookup, script
from tokcensus.query.sql import Row
from tokcensus.query.survey import Survey
from tokcensus.store.history import trend_crawls
from tokcensus.store.manifest import Manifest
from tokcensus.store.parts import DamagedStoreError

_CRAWL_TABLES = (
    *("crawl_repos", "inputs", "rule_results", "predictions", "token_sets", "tag_names"),
    *("near_duplicate_names", "tokenizer_folders", "bare_models", "crawled", "damaged_repos"),
    *("base_folders", "base_traits", "custom_tokens", "schema_groups"),
    *("input_repos", "input_owners", "input_examples", "yearly_traits"),
)
_VERIFIED_TABLES = (
    *("input_observations", "observation_texts", "input_comparisons", "compared_builds"),
    *("input_timeline_loads", "timeline_builds"),
)
_HISTORY_TABLES = ("kept_changes", "crawl_traits")
# `select_shareable` puts these into the schema `exported`.
SHARED_TABLES = (*_CRAWL_TABLES, *_VERIFIED_TABLES, *_HISTORY_TABLES)
_WITHOUT_WITHHELD = (
    *("export/public_inputs", "export/verified", "export/public_bases"),
    *("keep/7_folders", "keep/8_weights", "keep/9_schemas"),
)


class Audience(NamedTuple):
    sees_private: bool
    sees_gated: bool


PUBLIC, OWNER = Audience(False, False), Audience(True, True)


class Shareable(NamedTuple):
    manifest: Manifest
    previous: Manifest | None
    gated_count: int


def find_withheld(survey: Survey, audience: Audience) -> int:
    """Fills the table `withheld_repos`, and counts it."""
    keeps = {"keeps_private": audience.sees_private, "keeps_gated": audience.sees_gated}
    survey.rows(f"CREATE OR REPLACE TEMPORARY TABLE withheld_repos AS {lookup('withheld_repos').sql}", keeps)
    return int(survey.rows("SELECT count(*) AS repos FROM withheld_repos")[0]["repos"])


def select_shareable(survey: Survey, audience: Audience) -> Shareable:
    connection, manifest, withheld = survey.connection, survey.manifest, find_withheld(survey, audience)
    owners = survey.lookup("private_by_owner")
    private_count = sum(owner["private_repos"] for owner in owners)
    if owners and private_count == manifest.repo_count:
        state = "may be private, which a cache does not record" if manifest.cached_count else "is private"
        raise TokcensusError(f"every repo of this crawl {state}; --include-private shares them")
    connection.execute("CREATE SCHEMA exported")
    if withheld:
        connection.execute("SET search_path = 'exported,main'")
        for name in _WITHOUT_WITHHELD:
            connection.execute(script(name))
        connection.execute("RESET search_path")
    else:
        for table in _CRAWL_TABLES:
            connection.execute(f"CREATE VIEW exported.{table} AS FROM main.{table}")
        connection.execute(
            "CREATE TEMPORARY VIEW public_keys AS SELECT input_key, input_key AS new_key FROM inputs"
        )
        connection.execute(script("export/verified"))
    manifest = _public_part(survey, owners) if owners else manifest
    if gated_count := withheld - private_count:
        caveat = f"Gated repos that a token could read: {gated_count:,}. Their tokenizers are left out here."
        manifest = replace(manifest, caveats=(*manifest.caveats, caveat))
    previous = _select_history(survey, audience.sees_private)
    return Shareable(_without_places(manifest), previous and _without_places(previous), gated_count)


def _select_history(survey: Survey, includes_private: bool) -> Manifest | None:
    """Exports the changes and the trend, and gives the crawl that the changes are held against."""
    shown, previous, connection = survey.manifest, survey.previous, survey.connection

    def may_share(*crawls: Manifest) -> bool:
        return includes_private or not any(c.private_count or c.cached_count for c in (shown, *crawls))

    compared, changes = None, "FROM main.kept_changes LIMIT 0"
    if previous and may_share(previous) and _is_related(previous, shown):
        with contextlib.suppress(DamagedStoreError):
            survey.prepare("changes")
            compared, changes = previous, "FROM main.kept_changes ANTI JOIN withheld_repos USING (repo_id)"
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
    """Whether one scope covers the other. Otherwise the changes could name the user's own repos."""
    return shown.scope.covers(previous.scope) or previous.scope.covers(shown.scope)


def _without_places(manifest: Manifest) -> Manifest:
    is_local = manifest.scope.source == "paths"
    return replace(
        manifest, parts=(), scope=replace(manifest.scope, inputs=()) if is_local else manifest.scope
    )


def _public_part(survey: Survey, owners: list[Row]) -> Manifest:
    """The manifest without its private repos, and without any figure that may count them."""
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
        cached_count=0,
        spending=None,
        incomplete_reason=manifest.incomplete_reason and "not all that was asked for could be read",
        caveats=tuple(caveat for caveat in manifest.caveats if not re.search(r"\d", caveat)),
    )
