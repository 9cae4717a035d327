"""Finds the variant that each result of `verify` speaks for."""

import contextlib

import polars as pl

from tokcensus.derive.results import Results, rows_of
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Manifest
from tokcensus.store.parts import DamagedStoreError
from tokcensus.store.snapshots import read_fileset_ids

_IDS = ("variant_id", "read_files_id")


def find_variants(store: Store, results: Results, fileset_ids: set[str], first: Manifest) -> pl.DataFrame:
    """A result names the files that were loaded, and those may be in another crawl than `first` alone."""
    remaining = set(fileset_ids)
    inputs: dict[str, str] = {}
    for manifest in dict.fromkeys([first, *reversed(store.manifests())]):
        if not remaining:
            break
        with contextlib.suppress(DamagedStoreError):  # a damaged old crawl must not block this one
            held = set() if store.damage(manifest) else read_fileset_ids(store, manifest) & remaining
            inputs |= _inputs(results, manifest, held)
            remaining -= held
    ids = {input_id: rest for input_id, *rest in rows_of(results.facts, "facts", "input_id", *_IDS)}
    rows = [(name, *ids[input_id]) for name, input_id in inputs.items()]
    return pl.DataFrame(rows, dict.fromkeys(("fileset_id", *_IDS), pl.String), orient="row")


def _inputs(results: Results, manifest: Manifest, fileset_ids: set[str]) -> dict[str, str]:
    if not fileset_ids:
        return {}
    results.describe(manifest, fileset_ids)
    named = rows_of(results.filesets(manifest), "filesets", "fileset_id", "input_id")
    return {name: input_id for name, input_id in named if name in fileset_ids}
