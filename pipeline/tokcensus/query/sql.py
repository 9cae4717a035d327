"""A DuckDB connection that knows the releases and the shared macros, and ways to put rows into it."""

import glob
import json
import tempfile
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import duckdb
import msgspec

from tokcensus.profiles.profile import STUB_TOKENS, current_profiles, listed_names_regex, profiles
from tokcensus.query.catalog import script
from tokcensus.store.columns import column_types

Connection = duckdb.DuckDBPyConnection
Row = dict[str, Any]


def open_database(*, is_small: bool = False) -> Connection:
    """Opens DuckDB in memory, so that it holds no lock. Small work is quicker on one thread."""
    return duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": str(Path(tempfile.gettempdir(), f"tokcensus-{uuid.uuid4().hex}")),
            **({"threads": 1} if is_small else {}),
        }
    )


def connect(*, is_small: bool = False) -> Connection:
    """A database with the table `releases` and the shared macros."""
    connection = open_database(is_small=is_small)
    newest = {f"newest_{profile.order[0]}": profile.release for profile in current_profiles()}
    set_variables(connection, stub_tokens=STUB_TOKENS, listed_names=listed_names_regex(), **newest)
    releases = [
        _Release(
            profile.release, profile.version, profile.order[0], position, profile.release in newest.values()
        )
        for position, profile in enumerate(profiles())
    ]
    create_table(connection, "releases", _Release, releases)
    connection.execute(script("macros"))
    return connection


class _Release(msgspec.Struct):
    release: str
    version: str
    major: int
    position: int
    is_current: bool


def set_variables(connection: Connection, **values: object) -> None:
    for name, value in values.items():
        connection.execute(f"SET VARIABLE {name} = ?", [value])


def fetch_rows(connection: Connection, sql: str, parameters: dict[str, Any] | None = None) -> list[Row]:
    result = connection.execute(sql, parameters)
    columns = [column[0] for column in result.description]
    return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]


def create_table(
    connection: Connection, name: str, record: type[msgspec.Struct], rows: Sequence[object]
) -> None:
    """Creates a table of records. It goes by way of JSON, so that `check` need not import polars."""
    connection.execute(
        f"CREATE OR REPLACE TEMPORARY TABLE {name} AS "
        "SELECT record.* FROM (SELECT unnest(from_json(?, ?)) AS record)",
        [msgspec.json.encode(rows).decode(), json.dumps([column_types(record)])],
    )


def create_view(connection: Connection, name: str, paths: Sequence[Path]) -> None:
    connection.execute(f"CREATE OR REPLACE VIEW {name} AS FROM {parquet(paths)}")


def parquet(paths: Sequence[Path], *, by_name: bool = False) -> str:
    """SQL that reads these files. DuckDB takes every path for a pattern, and `a=1` in one for a column."""
    patterns = duckdb.ConstantExpression([glob.escape(str(path)) for path in paths])
    return f"read_parquet({patterns}, hive_partitioning = false, union_by_name = {by_name})"


def short_message(error: duckdb.Error) -> str:
    """The first lines of DuckDB's error. The rest quotes SQL that the user may not have written."""
    return " ".join(str(error).split("\n\n")[0].splitlines()[:2]).split(" LINE ")[0]
