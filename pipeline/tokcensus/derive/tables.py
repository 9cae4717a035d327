"""Runs the SQL that makes one crawl's tables, and the changes between two crawls."""

from pathlib import Path

from tokcensus.derive.kept import table_path
from tokcensus.query.catalog import invariants, script, scripts
from tokcensus.query.sql import (
    Connection,
    connect,
    create_table,
    create_view,
    fetch_rows,
    parquet,
    set_variables,
)
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Manifest, ManifestRow, manifest_row
from tokcensus.store.parts import DamagedStoreError

_FEW_REPOS = 10_000


def write_tables(connection: Connection, folder: Path) -> None:
    """All that are not temporary."""
    for (table,) in connection.execute(
        "SELECT table_name FROM duckdb_tables() WHERE NOT temporary"
    ).fetchall():
        connection.execute(
            f"COPY {table} TO ? (FORMAT parquet, COMPRESSION zstd)", [str(table_path(folder, table))]
        )


def create_crawl_views(connection: Connection, store: Store, manifest: Manifest) -> None:
    repos, folders = (parquet(store.parts(manifest, table)) for table in ("repos", "folders"))
    named = "REPLACE (named_fileset(fileset_id, repo_id) AS fileset_id)" if manifest.has_hub_names else ""
    later_columns = ", NULL::VARCHAR[] AS lookalikes, NULL::VARCHAR AS pipeline_class" * (
        manifest.format_version < 5
    )
    create_repos_view(connection, repos)
    connection.execute(f"CREATE VIEW crawl_folders AS SELECT * {named}{later_columns} FROM {folders}")


def create_repos_view(connection: Connection, source: str) -> None:
    """Over a snapshot's repos, or an export's, of any format."""
    held = connection.sql(f"FROM {source}").columns
    later = {"is_private": "false", "is_gated": "NULL::BOOLEAN"}
    lacking = "".join(f", {value} AS {name}" for name, value in later.items() if name not in held)
    connection.execute(f"CREATE VIEW stored_repos AS SELECT *{lacking} FROM {source}")
    connection.execute(script("repos"))


def make_crawl_tables(store: Store, manifest: Manifest, known: dict[str, list[Path]]) -> Connection:
    connection = connect(is_small=manifest.repo_count < _FEW_REPOS)
    set_variables(connection, families=manifest.surveyed_families, repo_count=manifest.repo_count)
    create_crawl_views(connection, store, manifest)
    for table, parts in known.items():
        create_view(connection, f"known_{table}", parts)
    for sql in scripts("keep"):
        connection.execute(sql)
    return connection


def check_invariants(connection: Connection, snapshot: Path) -> None:
    for name, (claim, sql) in invariants().items():
        if offenders := fetch_rows(connection, f"FROM (\n{sql}\n) LIMIT 1"):
            raise DamagedStoreError(
                f"the snapshot {snapshot} breaks the invariant {name} ({claim}), at {offenders[0]}"
            )


def make_changes(store: Store, old: tuple[Manifest, Path], new: tuple[Manifest, Path]) -> Connection:
    """Each side is a crawl and the folder of its tables."""
    connection = connect(is_small=old[0].repo_count + new[0].repo_count < _FEW_REPOS)
    for side, (manifest, folder) in {"old": old, "new": new}.items():
        create_table(connection, f"{side}_manifest", ManifestRow, [manifest_row(manifest)])
        create_view(connection, f"{side}_repos", store.parts(manifest, "repos"))
        for table in ("tokenizer_folders", "inputs"):
            create_view(connection, f"{side}_{table}", [table_path(folder, table)])
    set_variables(connection, is_wider=new[0].widens(old[0]), families=new[0].surveyed_families)
    connection.execute(script("changes"))
    return connection
