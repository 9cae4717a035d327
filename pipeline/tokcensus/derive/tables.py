"""Runs the SQL that makes one crawl's tables, and the changes between two crawls."""

from pathlib import Path

import msgspec

from tokcensus.derive.judge import judge_loads, reads_loads
from tokcensus.derive.kept import table_path
from tokcensus.query.catalog import invariants, rules, script, scripts
from tokcensus.query.sql import (
    Connection,
    connect,
    create_table,
    create_view,
    fetch_rows,
    parquet,
    set_variables,
)
from tokcensus.stock.entries import StockTokenizer, stock_tokenizers
from tokcensus.store.layout import BASES, Store
from tokcensus.store.manifest import Manifest, ManifestRow, manifest_row
from tokcensus.store.observations import create_observation_views
from tokcensus.store.older_formats.snapshots import (
    LATER_FOLDER_COLUMNS,
    LATER_REPO_COLUMNS,
    with_later_columns,
)
from tokcensus.store.parts import DamagedStoreError

_FEW_REPOS = 10_000


class _SetAside(msgspec.Struct):
    input_id: str
    reason: str


def write_tables(connection: Connection, folder: Path) -> None:
    """Writes every table that is not temporary as Parquet."""
    for (table,) in connection.execute(
        "SELECT table_name FROM duckdb_tables() WHERE NOT temporary"
    ).fetchall():
        connection.execute(
            f"COPY {table} TO ? (FORMAT parquet, COMPRESSION zstd)", [str(table_path(folder, table))]
        )


def create_crawl_views(connection: Connection, store: Store, manifest: Manifest) -> None:
    """Creates `crawl_repos` and `crawl_folders`. The table `set_aside` must exist."""
    create_repos_view(connection, parquet(store.parts(manifest, "repos")))
    _create_stored_folders(connection, store, manifest)
    connection.execute(
        "CREATE VIEW crawl_folders AS FROM stored_folders ANTI JOIN set_aside USING (repo_id, subfolder)"
    )


def create_repos_view(connection: Connection, source: str) -> None:
    """Creates `crawl_repos` over a snapshot or an export of any format."""
    connection.execute(
        f"CREATE VIEW stored_repos AS {with_later_columns(connection, source, LATER_REPO_COLUMNS)}"
    )
    connection.execute(script("repos"))


def _create_stored_folders(connection: Connection, store: Store, manifest: Manifest) -> None:
    folders = _folders_in(connection, store.parts(manifest, "folders"), manifest)
    connection.execute(f"CREATE OR REPLACE VIEW stored_folders AS {folders}")


def _folders_in(connection: Connection, parts: list[Path], manifest: Manifest) -> str:
    named = "REPLACE (named_fileset(fileset_id, repo_id) AS fileset_id)" if manifest.has_hub_names else ""
    return f"SELECT * {named} FROM ({with_later_columns(connection, parquet(parts), LATER_FOLDER_COLUMNS)})"


def _create_outside_bases(connection: Connection, store: Store, manifest: Manifest) -> None:
    """Creates `stock_list`, and `fetched_repos` and `fetched_folders` for the bases outside the crawl."""
    create_table(connection, "stock_entries", StockTokenizer, stock_tokenizers())
    connection.execute("CREATE TEMPORARY TABLE stock_list AS SELECT *, rowid AS position FROM stock_entries")
    repos, folders = "FROM stored_repos LIMIT 0", "FROM stored_folders LIMIT 0"
    if parts := store.parts(manifest, f"{BASES}repos"):
        repos = f"FROM {parquet(parts)}"
        folders = _folders_in(connection, store.parts(manifest, f"{BASES}folders"), manifest)
    connection.execute(f"CREATE VIEW fetched_repos AS {repos}; CREATE VIEW fetched_folders AS {folders}")


def make_crawl_tables(store: Store, manifest: Manifest, known: dict[str, list[Path]]) -> Connection:
    """Makes a crawl's tables, and makes them again without any input that breaks an invariant."""
    connection = _make_tables(store, manifest, known, [])
    if set_aside := _check_invariants(connection, store, manifest, may_set_aside=True):
        connection = _make_tables(store, manifest, known, set_aside)
        _check_invariants(connection, store, manifest, may_set_aside=False)
    return connection


def _make_tables(
    store: Store, manifest: Manifest, known: dict[str, list[Path]], set_aside: list[_SetAside]
) -> Connection:
    connection = connect(is_small=manifest.repo_count < _FEW_REPOS)
    set_variables(connection, families=manifest.surveyed_families, repo_count=manifest.repo_count)
    set_variables(connection, has_hub_names=manifest.has_hub_names, builds=list(manifest.builds) or [""])
    set_variables(connection, timeline_builds=list(manifest.timeline_builds) or [""])
    set_variables(connection, load_rules=[code for code, rule in rules().items() if reads_loads(rule)])
    for table, parts in known.items():
        create_view(connection, f"known_{table}", parts)
    create_observation_views(connection, store.observations)
    create_table(connection, "set_aside_inputs", _SetAside, set_aside)
    _create_stored_folders(connection, store, manifest)
    connection.execute(script("set_aside"))
    create_crawl_views(connection, store, manifest)
    _create_outside_bases(connection, store, manifest)
    observations, *others = scripts("keep")
    connection.execute(observations)
    judge_loads(connection)
    for sql in others:
        connection.execute(sql)
    return connection


def _check_invariants(
    connection: Connection, store: Store, manifest: Manifest, *, may_set_aside: bool
) -> list[_SetAside]:
    """Gives the inputs that break one. It raises if only the crawl as a whole does."""
    set_aside: dict[str, _SetAside] = {}
    error = None
    for name, (claim, sql) in invariants().items():
        if not (offenders := fetch_rows(connection, f"FROM (\n{sql}\n) LIMIT 1")):
            continue
        problem = f"breaks the invariant {name} ({claim})"
        error = error or f"the snapshot {store.snapshots / manifest.snapshot_id} {problem}, at {offenders[0]}"
        if may_set_aside and "input_key" in offenders[0]:
            ids = connection.execute(
                f"SELECT input_id FROM input_keys SEMI JOIN (\n{sql}\n) USING (input_key)"
            )
            reason = f"it was set aside, since what tokcensus derived from it {problem}"
            set_aside |= {input_id: _SetAside(input_id, reason) for (input_id,) in ids.fetchall()}
    if error and not set_aside:
        raise DamagedStoreError(error)
    return list(set_aside.values())


def make_changes(store: Store, old: tuple[Manifest, Path], new: tuple[Manifest, Path]) -> Connection:
    """Makes the table of changes. Each side is a crawl and the folder of its tables."""
    connection = connect(is_small=old[0].repo_count + new[0].repo_count < _FEW_REPOS)
    for side, (manifest, folder) in {"old": old, "new": new}.items():
        create_table(connection, f"{side}_manifest", ManifestRow, [manifest_row(manifest)])
        create_view(connection, f"{side}_repos", store.parts(manifest, "repos"))
        for table in ("tokenizer_folders", "inputs"):
            create_view(connection, f"{side}_{table}", [table_path(folder, table)])
    set_variables(connection, is_wider=new[0].widens(old[0]), families=new[0].surveyed_families)
    connection.execute(script("changes"))
    return connection
