"""Records to polars frames to Parquet parts, and back."""

import io
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from tokcensus.store.columns import column_types
from tokcensus.store.parts import DamagedStoreError, Part, checksum, receipt_of, write_atomically

_SCALARS = {"BOOLEAN": pl.Boolean, "BIGINT": pl.Int64, "VARCHAR": pl.String}


def to_frame(record: type[msgspec.Struct], rows: Sequence[msgspec.Struct]) -> pl.DataFrame:
    schema = {name: _dtype(column) for name, column in column_types(record).items()}
    if not rows:
        return pl.DataFrame(schema=schema)
    # By way of JSON, because polars builds nested columns from Python objects many times more slowly.
    return pl.read_ndjson(io.BytesIO(msgspec.json.Encoder().encode_lines(rows)), schema=schema)


def write_part(path: Path, frame: pl.DataFrame, row_group_size: int | None = None) -> Part:
    buffer = io.BytesIO()
    if row_group_size is None:
        frame.write_parquet(buffer, compression="zstd")
    else:  # raw files, where the lowest level takes half the CPU for a tenth more disk
        frame.write_parquet(
            buffer, compression="zstd", compression_level=1, row_group_size=row_group_size, statistics=False
        )
    write_atomically(path, buffer.getvalue())
    return Part(path.name, frame.height, checksum(path))


def add_part(folder: Path, frame: pl.DataFrame, row_group_size: int | None = None) -> Path:
    """Writes a part under a new name, with its checksum beside it."""
    path = folder / f"{uuid.uuid4().hex[:16]}.parquet"
    write_atomically(receipt_of(path), msgspec.json.encode(write_part(path, frame, row_group_size)))
    return path


def remove_part(path: Path) -> None:
    receipt_of(path).unlink(missing_ok=True)
    path.unlink()


def read(path: Path, narrow: Callable[[pl.LazyFrame], pl.LazyFrame] = lambda rows: rows) -> pl.DataFrame:
    try:
        return narrow(pl.scan_parquet(path, glob=False, hive_partitioning=False)).collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        cause = str(error).partition("\n")[0]
        raise DamagedStoreError(f"{path} is damaged ({cause})") from None


def _dtype(column: Any) -> Any:
    if isinstance(column, dict):
        return pl.Struct({name: _dtype(inner) for name, inner in column.items()})
    return pl.List(_dtype(column[0])) if isinstance(column, list) else _SCALARS[column]
