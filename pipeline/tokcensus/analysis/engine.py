"""A DuckDB connection, and the step that judges facts by the rules. `check` and the survey share both."""

import json
import tempfile
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import duckdb
import msgspec

from tokcensus.analysis.catalog import Rule, rules, scripts
from tokcensus.store.columns import column_types

Connection = duckdb.DuckDBPyConnection
Row = dict[str, Any]


def connect() -> Connection:
    """In memory, so that an open notebook holds no lock on the store."""
    return duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": str(Path(tempfile.gettempdir(), f"tokcensus-{uuid.uuid4().hex}")),
        }
    )


def fetch_rows(connection: Connection, sql: str, parameters: dict[str, Any] | None = None) -> list[Row]:
    result = connection.execute(sql, parameters)
    columns = [column[0] for column in result.description]
    return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]


def create_table(
    connection: Connection, name: str, record: type[msgspec.Struct], rows: Sequence[object]
) -> None:
    """By way of JSON, so that `check` need not import polars."""
    connection.execute(
        f"CREATE TABLE {name} AS SELECT record.* FROM (SELECT unnest(from_json(?, ?)) AS record)",
        [msgspec.json.encode(rows).decode(), json.dumps([column_types(record)])],
    )


def judge(connection: Connection) -> None:
    """From `facts` and `token_sets`, make `rule_results` and `verdicts`."""
    *preparation, verdicts = scripts("judge")
    results = "\nUNION ALL\n".join(map(_outcomes, rules().values()))
    for script in [*preparation, f"CREATE TABLE rule_results AS {results}", verdicts]:
        connection.execute(script)


def _outcomes(rule: Rule) -> str:
    """The rows where a rule fired or could not be checked, with defaults for the columns it leaves out."""
    defaults = {"severity": f"'{rule.severity}'", "breaks_v4": "false", "breaks_v5": "false"}
    optional = ", ".join(
        name if f"AS {name}" in rule.sql else f"{default} AS {name}" for name, default in defaults.items()
    )
    return (
        f"SELECT profile_id, '{rule.code}' AS code, fires, if(fires, message, NULL) AS message, "
        f"{optional} FROM (\n{rule.sql}\n) WHERE fires IS NOT false"
    )
