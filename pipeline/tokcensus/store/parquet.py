"""Records to polars frames to Parquet parts."""

import contextlib
import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from tokcensus.store.columns import column_types
from tokcensus.store.layout import Store, write_atomically

_SCALARS = {"BOOLEAN": pl.Boolean, "BIGINT": pl.Int64, "VARCHAR": pl.String}


def to_frame(record: type[msgspec.Struct], rows: Sequence[msgspec.Struct]) -> pl.DataFrame:
    schema = {name: _dtype(column) for name, column in column_types(record).items()}
    if not rows:
        return pl.DataFrame(schema=schema)
    # By way of JSON, because polars builds nested columns from Python objects many times more slowly.
    return pl.read_ndjson(io.BytesIO(msgspec.json.Encoder().encode_lines(rows)), schema=schema)


def write_part(path: Path, frame: pl.DataFrame, row_group_size: int | None = None) -> None:
    buffer = io.BytesIO()
    frame.write_parquet(
        buffer, compression="zstd", row_group_size=row_group_size, statistics=row_group_size is None
    )
    write_atomically(path, buffer.getvalue())


def scan(paths: list[Path]) -> pl.LazyFrame:
    return pl.scan_parquet(paths, glob=False, hive_partitioning=False)


@contextlib.contextmanager
def naming_damage(store: Store) -> Iterator[None]:
    try:
        yield
    except pl.exceptions.PolarsError as error:
        raise store.damaged(str(error).partition("\n")[0]) from None


def _dtype(column: Any) -> Any:
    if isinstance(column, dict):
        return pl.Struct({name: _dtype(inner) for name, inner in column.items()})
    return pl.List(_dtype(column[0])) if isinstance(column, list) else _SCALARS[column]
