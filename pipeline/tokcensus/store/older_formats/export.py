"""Opens an export of format 1, whose tables cannot be derived again."""

from pathlib import Path

from tokcensus.query.catalog import script
from tokcensus.query.sql import Connection, create_view

# older/export_tables.sql makes today's tables from these.
_ADAPTED = ("placements", "crawled", "input_examples", "inputs", "predictions", "rule_results")


def create_format_1_views(connection: Connection, tables: dict[str, Path]) -> None:
    for table, path in tables.items():
        create_view(connection, f"old_{table}" if table in _ADAPTED else table, [path])
    connection.execute(script("older/export_tables"))
    connection.execute(script("older/loads"))
    connection.execute("CREATE VIEW input_observations AS FROM older_observations")
    connection.execute(script("observed/outcomes"))
    connection.execute(script("older/export_loads"))
