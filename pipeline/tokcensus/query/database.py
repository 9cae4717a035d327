"""Makes the views over one crawl's kept tables."""

from collections.abc import Sequence
from pathlib import Path

import duckdb
import msgspec

from tokcensus.derive.crawls import changes, crawl_folder, crawl_tables, crawl_traits
from tokcensus.derive.kept import kept, table_path, tables_in
from tokcensus.derive.tables import create_crawl_views, create_repos_view
from tokcensus.files.records import digest
from tokcensus.query.catalog import scripts
from tokcensus.query.sql import (
    Connection,
    connect,
    create_table,
    create_view,
    parquet,
    set_variables,
    short_message,
)
from tokcensus.store.exports import Export
from tokcensus.store.history import previous_crawl, trend_crawls
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Manifest, ManifestRow, manifest_row
from tokcensus.store.parts import DamagedStoreError, sort_parts
from tokcensus.store.verifications import Comparison, Verification, comparisons_folder

PUBLIC_VIEWS = (
    "repos",
    "tokenizers",
    "outcomes",
    "tokens",
    "findings",
    "unchecked",
    "lineage",
    "verified",
    "changes",
    "snapshots",
)
_HISTORY = {"kept_changes", "crawl_traits"}
# The export of a crawl from before store format 5 may quote whole paths from other machines.
_WITH_PATHS = {
    "inputs": "[struct_update(s, path := without_paths(s.path)) FOR s IN saved_paths] AS saved_paths",
    "rule_results": "if(code = 'STALE_PATH', without_paths(message), message) AS message, "
    "if(code = 'STALE_PATH', [struct_update(e, found := without_paths(e.found)) FOR e IN evidence], "
    "evidence) AS evidence",
    "predictions": "without_paths(reason) AS reason",
    "verifications": "without_paths(error) AS error",
    "comparisons": "without_paths(cause) AS cause",
}


class _VerifiedVariant(msgspec.Struct):
    fileset_id: str
    variant_id: str
    read_files_id: str


def open_views(store: Store, shown: Manifest) -> Connection:
    folder, manifests = crawl_tables(store, shown), store.manifests()
    connection = _connect(shown, manifests)
    for table in tables_in(folder):
        create_view(connection, table, [table_path(folder, table)])
    create_crawl_views(connection, store, shown)
    add_verifications(connection, store, shown)
    for sql in scripts("views"):
        connection.execute(sql)
    return connection


def open_export_views(export: Export) -> Connection:
    connection, tables = _connect(export.manifest(), export.manifests()), export.tables()
    try:
        for table in tables.keys() - _HISTORY:
            if table == "crawl_repos":
                create_repos_view(connection, parquet([tables[table]]))
            elif table in _WITH_PATHS and export.manifest().format_version < 5:
                shown = f"SELECT * REPLACE ({_WITH_PATHS[table]}) FROM {parquet([tables[table]])}"
                connection.execute(f"CREATE VIEW {table} AS {shown}")
            else:
                create_view(connection, table, [tables[table]])
        for sql in scripts("views"):
            connection.execute(sql)
        for table in tables.keys() & _HISTORY:  # in place of the empty ones that the views begin with
            create_view(connection, table, [tables[table]])
    except (duckdb.CatalogException, duckdb.BinderException) as error:
        raise DamagedStoreError(f"the export {export.root} is damaged: {short_message(error)}") from None
    return connection


def _connect(shown: Manifest, manifests: list[Manifest]) -> Connection:
    connection = connect()
    set_variables(connection, is_sample=shown.kind == "sample", has_previous=shown != manifests[0])
    set_variables(connection, has_hub_names=shown.has_hub_names, snapshot_id=shown.snapshot_id)
    report_builds(connection, [])
    create_table(connection, "manifests", ManifestRow, [manifest_row(manifest) for manifest in manifests])
    return connection


def report_builds(connection: Connection, labels: Sequence[str]) -> None:
    """Lets these builds into the report's questions, which otherwise know only releases."""
    connection.execute("SET VARIABLE asked_builds = ?::VARCHAR[]", [list(labels)])


def add_changes(connection: Connection, store: Store, shown: Manifest) -> None:
    previous = previous_crawl(store.manifests(), shown)
    _refuse_garbled(store, previous.snapshot_id if previous else "", shown)
    if previous:
        create_view(connection, "kept_changes", [changes(store, previous, shown)])
    else:  # a prune may have taken it since the store was opened
        set_variables(connection, has_previous=False)


def add_traits(connection: Connection, store: Store, shown: Manifest) -> None:
    _refuse_garbled(store, "", shown)
    crawls = [
        f"SELECT {duckdb.ConstantExpression(crawl.snapshot_id)} AS snapshot_id, * "
        f"FROM {parquet([crawl_traits(store, crawl)])}"
        for crawl in trend_crawls(store.manifests(), shown)
    ]
    if crawls:
        connection.execute(f"CREATE OR REPLACE VIEW crawl_traits AS {' UNION ALL '.join(crawls)}")


def _refuse_garbled(store: Store, since: str, shown: Manifest) -> None:
    """A crawl whose manifest cannot be read may be one to compare with."""
    for snapshot_id, error in store.garbled_manifests().items():
        if since < snapshot_id < shown.snapshot_id:
            raise error


def _add_results(
    connection: Connection, name: str, record: type[msgspec.Struct], folder: Path, message: str
) -> set[str]:
    """A view, so that only the columns in use are read. Gives the filesets that the results name."""
    parts, flaws = sort_parts(folder)
    if flaws:
        raise DamagedStoreError(
            f"results of verify are lost: {flaws[0]}. Restore it, or delete it and the .json of its name."
        )
    create_table(connection, f"no_{name}", record, [])  # it has the columns that older parts lack
    stored = f"UNION ALL BY NAME FROM {parquet(parts, by_name=True)}" if parts else ""
    # An error may quote a path from a config, or one of the environment.
    shown = f"SELECT * REPLACE (without_paths({message}) AS {message})"
    connection.execute(f"CREATE OR REPLACE VIEW {name} AS {shown} FROM (FROM no_{name} {stored})")
    return {found for (found,) in connection.execute(f"SELECT DISTINCT fileset_id FROM {name}").fetchall()}


def add_verifications(connection: Connection, store: Store, shown: Manifest) -> None:
    """Called again, it brings the results that were stored meanwhile into the views."""
    fileset_ids = _add_results(connection, "verifications", Verification, store.verified, "error")
    fileset_ids |= _add_results(connection, "comparisons", Comparison, comparisons_folder(store), "cause")
    create_table(connection, "verified_variants", _VerifiedVariant, [])
    if not fileset_ids:
        return

    def make(root: Path, draft: Path) -> None:
        # These bring in polars and the parser, which a store that is up to date never needs.
        from tokcensus.derive.results import Results
        from tokcensus.derive.verified import find_variants
        from tokcensus.store.parquet import write_part

        write_part(
            table_path(draft, "variants"), find_variants(store, Results(store, root), fileset_ids, shown)
        )

    folder = kept(store, crawl_folder(shown) / f"verified-{digest(sorted(fileset_ids))}", make)
    connection.execute(f"INSERT INTO verified_variants FROM {parquet([table_path(folder, 'variants')])}")
