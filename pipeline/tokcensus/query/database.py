"""Makes the views over one crawl's kept tables."""

import re

import duckdb
import msgspec

from tokcensus.derive.crawls import changes, crawl_tables, crawl_traits
from tokcensus.derive.kept import table_path, tables_in
from tokcensus.derive.tables import create_crawl_views, create_repos_view
from tokcensus.query.catalog import rules, script, scripts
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
from tokcensus.store.observations import create_observation_views
from tokcensus.store.older_formats.export import adapt_format_1_changes, create_format_1_views
from tokcensus.store.older_formats.results import add_older_results
from tokcensus.store.parts import DamagedStoreError

PUBLIC_VIEWS = (
    "repos",
    "tokenizers",
    "outcomes",
    "tokens",
    "findings",
    "unchecked",
    "lineage",
    "origins",
    "verified",
    "timeline",
    "changes",
    "snapshots",
)
_HISTORY = ("kept_changes", "crawl_traits")


class _RuleMeaning(msgspec.Struct):
    code: str
    meaning: str


def open_views(store: Store, shown: Manifest) -> Connection:
    folder = crawl_tables(store, shown)
    connection = _connect(shown, store.manifests())
    for table in tables_in(folder):
        create_view(connection, table, [table_path(folder, table)])
    create_crawl_views(connection, store, shown)
    create_observation_views(connection, store.observations)
    connection.execute(script("observation_texts"))
    add_older_results(connection, store, shown)
    _create_views(connection)
    return connection


def open_export_views(export: Export) -> Connection:
    connection, tables = _connect(export.manifest(), export.manifests()), export.tables()
    try:
        history = {name: tables.pop(name) for name in _HISTORY}
        # The exported repos already say which of them were set aside.
        connection.execute(
            "CREATE TABLE set_aside (repo_id TEXT, subfolder TEXT, reason TEXT, is_whole_repo BOOL)"
        )
        create_repos_view(connection, parquet([tables.pop("crawl_repos")]))
        if export.contents.export_format == 1:
            create_format_1_views(connection, tables)
        else:
            for table, path in tables.items():
                create_view(connection, table, [path])
        _create_views(connection)
        for table, path in history.items():  # in place of the empty ones that the views begin with
            create_view(connection, table, [path])
        if export.contents.export_format == 1:
            adapt_format_1_changes(connection, history["kept_changes"])
    except KeyError as error:
        raise DamagedStoreError(f"the export {export.root} is damaged: it lacks the table {error}") from None
    except (duckdb.CatalogException, duckdb.BinderException) as error:
        raise DamagedStoreError(f"the export {export.root} is damaged: {short_message(error)}") from None
    return connection


def _connect(shown: Manifest, manifests: list[Manifest]) -> Connection:
    connection = connect()
    set_variables(connection, is_sample=shown.kind == "sample", has_previous=shown != manifests[0])
    set_variables(connection, has_hub_names=shown.has_hub_names, snapshot_id=shown.snapshot_id)
    set_variables(connection, is_local=shown.scope.source == "paths" and not shown.cached_count)
    meanings = [
        _RuleMeaning(code, re.split(r"\.( |$)|, so ", rule.checks)[0]) for code, rule in rules().items()
    ]
    create_table(connection, "rule_meanings", _RuleMeaning, meanings)
    create_table(connection, "manifests", ManifestRow, [manifest_row(manifest) for manifest in manifests])
    return connection


def _create_views(connection: Connection) -> None:
    for sql in (script("observed/outcomes"), *scripts("views")):
        connection.execute(sql)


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
    """Raises if a crawl that might be compared with has a manifest that cannot be read."""
    for snapshot_id, error in store.garbled_manifests().items():
        if since < snapshot_id < shown.snapshot_id:
            raise error
