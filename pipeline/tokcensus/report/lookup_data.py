"""Cuts what the report's lookup knows into chunks. templates/script/data.js reads them.

An entry is one folder of a repo, or a repo that has none; they are numbered in the order of their names.
"""

import contextlib
from collections.abc import Iterator
from itertools import pairwise

import msgspec
import polars as pl

from tokcensus.query.catalog import lookup, scripts
from tokcensus.query.sql import Row
from tokcensus.query.survey import Survey
from tokcensus.report.chunks import Chunks
from tokcensus.report.figures import Answer, row_key
from tokcensus.report.members import members_sql
from tokcensus.store.parts import DamagedStoreError

ENTRIES_A_CHUNK = 10_000
_RECORDS_A_CHUNK = 1_000
_CHANGES_A_CHUNK = 100_000
# A search reads these of every entry. The other columns are read only for a page or a CSV.
_SEARCHED = ("repo_id", "subfolder", "downloads", "input", "is_copy", "status")


def add_lookup_data(survey: Survey, answers: list[Answer], chunks: Chunks) -> Row:
    """Gives what the page must know to find the right chunk."""
    for sql in scripts("pages"):
        survey.connection.execute(sql)
    for found in answers:
        _add_figure(survey, found, chunks)
    for kind in ("facts", "ancestries"):
        _add_records(survey, kind, chunks)
    _add_kinds(survey, chunks)
    return {
        **_add_entries(survey, chunks),
        "recordsAChunk": _RECORDS_A_CHUNK,
        "changeChunks": _add_changes(survey, chunks),
    }


def _frame(survey: Survey, sql: str) -> pl.DataFrame:
    return pl.DataFrame(survey.connection.sql(sql))


def _by_column(frame: pl.DataFrame) -> bytes:
    return frame.select(pl.all().implode()).write_ndjson().encode()


def _add_entries(survey: Survey, chunks: Chunks) -> Row:
    entries = _frame(survey, lookup("page_repos").sql)
    names = entries["repo_id"]
    # All the folders of a repo go into one chunk.
    starts = sorted({names.search_sorted(name, "left") for name in names.gather_every(ENTRIES_A_CHUNK)})
    for number, (start, stop) in enumerate(pairwise([*starts, len(names)])):
        part = entries[start:stop]
        chunks.add(f"repos-{number}", _by_column(part.select(_SEARCHED)))
        chunks.add(f"details-{number}", _by_column(part.drop(_SEARCHED)))
    return {"firstEntries": starts, "firstNames": [names[start] for start in starts]}


def _add_records(survey: Survey, kind: str, chunks: Chunks) -> None:
    result = survey.connection.execute(lookup(f"page_{kind}").sql)
    for number, rows in enumerate(iter(lambda: result.fetchmany(_RECORDS_A_CHUNK), [])):
        chunks.add(f"{kind}-{number}", f"[{','.join(record for (record,) in rows)}]".encode())


def _add_kinds(survey: Survey, chunks: Chunks) -> None:
    inputs = _frame(survey, "SELECT kind, tokenizer_key FROM page_inputs ORDER BY input")
    kinds = {kind: number for number, kind in enumerate(dict.fromkeys(inputs["kind"]))}
    searched = {
        "kinds": list(map(msgspec.Raw, kinds)),
        "kindOf": [kinds[kind] for kind in inputs["kind"]],
        "tokenizerOf": inputs["tokenizer_key"].to_list(),
    }
    chunks.add("kinds", msgspec.json.encode(searched))


def _add_figure(survey: Survey, found: Answer, chunks: Chunks) -> None:
    name, labels = found.question.name, list(map(found.label, found.all_rows)) if found.is_drawable else []
    table = {
        "columns": found.columns,
        "rows": [list(row.values()) for row in found.all_rows],
        # Only where they are not the answer itself.
        "labels": {at: label for at, label in enumerate(labels) if label != found.all_rows[at]["answer"]},
        "keys": {at: row_key(label) for at, label in enumerate(labels) if row_key(label) != label},
    }
    chunks.add(f"figure-{name}", msgspec.json.encode(table, enc_hook=str))
    if found.is_drawable and (sql := members_sql(found.question)):
        unit = "entry" if "repo_key" in survey.connection.sql(sql).columns else "input"
        members = _frame(survey, lookup(f"page_{unit}_members").over({"members": sql}))
        by_label = dict(zip(map(str, members["answer"].to_list()), _as_gaps(members), strict=True))
        lists = [by_label.get(label) for label in labels]
        chunks.add(f"members-{name}", msgspec.json.encode({"unit": unit, "gaps": lists}))


def _as_gaps(members: pl.DataFrame) -> Iterator[list[int]]:
    """Each number less the one before it, which compresses far better."""
    gaps = pl.col("numbers").list.unique().list.sort().list.eval(pl.element().diff().fill_null(pl.element()))
    return iter(members.select(gaps).to_series().to_list())


def _add_changes(survey: Survey, chunks: Chunks) -> int:
    parts = []
    with contextlib.suppress(DamagedStoreError):  # the question on changes says so
        survey.prepare("changes")
        parts = list(_frame(survey, lookup("page_changes").sql).iter_slices(_CHANGES_A_CHUNK))
    for number, part in enumerate(parts):
        chunks.add(f"changes-{number}", _by_column(part))
    return len(parts)
