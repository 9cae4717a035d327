"""Reads the parts of blobs/ from formats 1 and 4, whose columns are `key`, `data` and `tail`."""

import polars as pl


def with_current_columns(blobs: pl.LazyFrame) -> pl.LazyFrame:
    """The two ends of a tokenizer.json become one `data`, which ends.py takes apart again."""
    if "tail" not in blobs.collect_schema():
        return blobs
    return blobs.select(
        "key",
        data=pl.col("data") + pl.col("tail").fill_null(b""),
        sections=pl.lit(None, pl.List(pl.String)),
        is_large=False,
    )
