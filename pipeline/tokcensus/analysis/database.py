"""Builds the views over one snapshot of a store."""

import glob
from itertools import permutations
from pathlib import Path

import msgspec

from tokcensus.analysis.catalog import scripts
from tokcensus.analysis.engine import Connection, connect, create_table, judge
from tokcensus.store.fact_cache import ensure_derived
from tokcensus.store.history import previous_crawl
from tokcensus.store.layout import Store, parts_in
from tokcensus.store.manifest import Manifest
from tokcensus.store.verifications import Verification

PUBLIC_VIEWS = (
    "repos",
    "tokenizers",
    "tokens",
    "findings",
    "unchecked",
    "lineage",
    "verified",
    "changes",
    "snapshots",
)
_FAMILIES = ["t5", "donut", "other"]


class _Snapshot(msgspec.Struct):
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


class _Widening(msgspec.Struct):
    """Two censuses, of which one looked for all that the other did, and more."""

    narrow_scope_id: str
    wide_scope_id: str


def open_views(store: Store, shown: Manifest) -> Connection:
    manifests = store.manifests()
    derived = ensure_derived(store, manifests)
    previous = previous_crawl(manifests, shown)
    is_filtered = shown.kind in ("census", "top", "sample") and "all" not in shown.scope.families
    # Listed in the reverse of the order of writing, so that a crawl under way leaves nothing dangling.
    files = {name: parts_in(derived / name) for name in ("filesets", "facts", "tokens")}
    for table in ("repos", "folders"):
        files[f"crawl_{table}"] = store.parts(shown, table)
        files[f"all_{table}"] = [part for manifest in manifests for part in store.parts(manifest, table)]
    variables = {
        **{name: _literal(paths) for name, paths in files.items()},
        "snapshot_id": shown.snapshot_id,
        "previous_id": previous.snapshot_id if previous else "",
        "is_sample": shown.kind == "sample",
        "families": list(shown.scope.families) if is_filtered else _FAMILIES,
    }

    connection = connect()
    for name, value in variables.items():
        connection.execute(f"SET VARIABLE {name} = ?", [value])
    create_table(connection, "snapshots", _Snapshot, [_snapshot_row(manifest) for manifest in manifests])
    for column in ("started_at", "finished_at"):
        connection.execute(f"ALTER TABLE snapshots ALTER {column} TYPE TIMESTAMP")
    create_table(connection, "widenings", _Widening, _widenings(manifests))
    create_table(connection, "verifications", Verification, [])
    if verified := parts_in(store.verified):
        connection.execute(
            "INSERT INTO verifications BY NAME FROM read_parquet(?, hive_partitioning = false)",
            [_literal(verified)],
        )
    base, *views = scripts("views")
    connection.execute(base)
    judge(connection)
    for script in views:
        connection.execute(script)
    return connection


def _literal(paths: list[Path]) -> list[str]:
    return [glob.escape(str(path)) for path in paths]  # DuckDB reads every path as a pattern


def _snapshot_row(manifest: Manifest) -> _Snapshot:
    scope = manifest.scope
    shared = {
        name: getattr(manifest, name) for name in _Snapshot.__struct_fields__ if hasattr(manifest, name)
    }
    return _Snapshot(
        endpoint=scope.endpoint,
        discovery=scope.discovery if scope.source == "listing" else None,
        **shared,
        **(msgspec.structs.asdict(manifest.spending) if manifest.spending else {}),
    )


def _widenings(manifests: list[Manifest]) -> list[_Widening]:
    scopes = {manifest.scope_id: manifest.scope for manifest in manifests if manifest.kind == "census"}
    return [
        _Widening(narrow, wide)
        for narrow, wide in permutations(scopes, 2)
        if scopes[wide].covers(scopes[narrow])
    ]
