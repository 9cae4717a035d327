"""Shows and prunes what `verify` stored under verified/ in formats 1 and 4. Nothing is added there any more.

Such a result names one set of files, and speaks for their whole variant.
"""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING

from tokcensus.derive.crawls import crawl_folder
from tokcensus.derive.kept import kept, table_path
from tokcensus.files.records import digest
from tokcensus.query.catalog import script
from tokcensus.query.sql import Connection, create_view, parquet, set_variables
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Manifest
from tokcensus.store.observations import sound_parts
from tokcensus.store.parts import DamagedStoreError, sort_parts

# These bring in polars and the parser, which a store that is up to date never needs.
if TYPE_CHECKING:
    import polars as pl

    from tokcensus.derive.results import Results

_SHARED_COLUMNS = "fileset_id repo_id method_id texts_id verified_at"
# For each table: its folder, and the text and the number columns that format 1 may lack.
_TABLES = {
    "verifications": (
        "verified",
        f"{_SHARED_COLUMNS} transformers build_id outcome error loaded_class sentinel_ids tag_ids encodings "
        "ordinary_ids_id edge_ids_id",
        "store_format ordinary_tokens",
    ),
    "comparisons": (
        "verified/compared",
        f"{_SHARED_COLUMNS} before after verdict cause differences",
        "store_format",
    ),
}
_IDS = ("variant_id", "read_files_id")


def add_older_results(connection: Connection, store: Store, shown: Manifest) -> None:
    """Runs after the crawl's kept tables are in place, and before the views over them."""
    parts = {table: sound_parts(store.root / folder) for table, (folder, *_) in _TABLES.items()}
    if not any(parts.values()):
        return
    for table, (_, texts, numbers) in _TABLES.items():
        columns = [
            *(f"NULL::VARCHAR AS {c}" for c in texts.split()),
            *(f"NULL::BIGINT AS {c}" for c in numbers.split()),
        ]
        stored = f"UNION ALL BY NAME FROM {parquet(parts[table], by_name=True)}" if parts[table] else ""
        connection.execute(f"CREATE VIEW {table} AS (SELECT {', '.join(columns)} LIMIT 0) {stored}")
    named = connection.execute(
        "SELECT fileset_id FROM verifications UNION SELECT fileset_id FROM comparisons"
    )
    fileset_ids = {fileset_id for (fileset_id,) in named.fetchall()}

    def make(root: Path, draft: Path) -> None:
        from tokcensus.derive.results import Results
        from tokcensus.store.parquet import write_part

        write_part(table_path(draft, "variants"), _variants(store, Results(store, root), fileset_ids, shown))

    folder = kept(store, crawl_folder(shown) / f"verified-{digest(sorted(fileset_ids))}", make)
    create_view(connection, "verified_variants", [table_path(folder, "variants")])
    set_variables(connection, is_older_crawl=shown.format_version < 5)
    connection.execute(script("older/loads"))
    connection.execute(script("older/store"))


def pass_on_older_results(store: Store, results: "Results", staying: list[Manifest]) -> None:
    """Before a prune takes the files that a result names, files of the same variant take their place."""
    import polars as pl

    from tokcensus.store.parquet import add_part, read
    from tokcensus.store.snapshots import read_fileset_ids

    for folder in (store.root / folder for folder, *_ in _TABLES.values()):
        if not (parts := list(map(read, sort_parts(folder)[0]))):
            continue
        later = pl.DataFrame(schema={"repo_id": pl.String, "store_format": pl.Int64})
        # One that names a repo holds for its own files alone.
        shared = pl.concat([later, *parts], how="diagonal").filter(pl.col("repo_id").is_null())
        surviving = {name for manifest in staying for name in read_fileset_ids(store, manifest)}
        if not (going := set(shared["fileset_id"]) - surviving):
            continue
        heirs = _variants(store, results, surviving, staying[-1])
        leaving = shared.join(_variants(store, results, going, staying[-1]), on="fileset_id")
        is_format_1 = pl.col("store_format").is_null()
        moved = pl.concat(
            leaving.filter(is_so)
            .drop("fileset_id")
            .join(heirs.unique(key, keep="first"), on=key)
            .select(shared.columns)
            for is_so, key in ((is_format_1, "read_files_id"), (~is_format_1, "variant_id"))
        )
        if moved.height:
            add_part(folder, moved.unique())


def _variants(store: Store, results: "Results", fileset_ids: set[str], first: Manifest) -> "pl.DataFrame":
    """The variant of each fileset. The files that were loaded may be in another crawl than `first` alone."""
    import polars as pl

    from tokcensus.derive.results import rows_of
    from tokcensus.store.snapshots import read_fileset_ids

    inputs: dict[str, str] = {}
    for manifest in dict.fromkeys([first, *reversed(store.manifests())]):
        if inputs.keys() >= fileset_ids or store.damage(manifest):
            continue
        with contextlib.suppress(DamagedStoreError):  # a damaged old crawl must not block this one
            if held := (read_fileset_ids(store, manifest) & fileset_ids) - inputs.keys():
                results.describe(manifest, held)
                named = rows_of(results.filesets(manifest), "filesets", "fileset_id", "input_id")
                inputs |= {name: input_id for name, input_id in named if name in held}
    ids = {input_id: rest for input_id, *rest in rows_of(results.facts, "facts", "input_id", *_IDS)}
    rows = [(name, *ids[input_id]) for name, input_id in inputs.items()]
    return pl.DataFrame(rows, dict.fromkeys(("fileset_id", *_IDS), pl.String), orient="row")
