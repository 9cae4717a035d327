"""The jobs that parse folders and write their rows. Each runs by itself, in any process."""

import uuid
from pathlib import Path
from typing import NamedTuple

import msgspec

from tokcensus.derive.kept import filling, table_path
from tokcensus.facts.declared_bases import DeclarationReader
from tokcensus.facts.describe import Batch, Facts, TokenSet, in_batches
from tokcensus.parse.reader import FolderReader
from tokcensus.profiles.release_row import ReleaseRow
from tokcensus.store.blobs import BlobReader, Places
from tokcensus.store.parquet import to_frame, write_part
from tokcensus.store.snapshots import StoredFolder


class Job(NamedTuple):
    step: Path
    folders: list[StoredFolder]
    places: Places
    file_names: tuple[str, ...]


class _Fileset(msgspec.Struct):
    fileset_id: str
    input_id: str
    # The bases that its files name, the most trusted first. They differ from repo to repo, so are no facts.
    declared_repos: list[str]
    declared_siblings: list[str]


def name_inputs(job: Job) -> None:
    """Says which input each fileset is, and which bases it declares. Only configs are read for that."""
    lookup = BlobReader(job.places).get
    reader, declarations, rows = FolderReader(lookup, job.file_names), DeclarationReader(lookup), []
    for folder in job.folders:
        declared = declarations.in_files(folder)
        repos = [name for base in declared if (name := base.repo_id)]
        siblings = [name for base in declared if (name := base.sibling)]
        rows.append(_Fileset(folder.id, reader.input(folder, folder.listed_name).id, repos, siblings))
    with filling(job.step / uuid.uuid4().hex[:16]) as draft:
        write_part(table_path(draft, "filesets"), to_frame(_Fileset, rows))


def describe_inputs(job: Job) -> None:
    reader = FolderReader(BlobReader(job.places).get, job.file_names)
    for batch in in_batches(reader, (reader.input(folder, folder.listed_name) for folder in job.folders)):
        _write(job.step, batch)
        del batch  # or it stays in memory while the next is filled


def _write(step: Path, batch: Batch) -> None:
    token_sets = to_frame(
        TokenSet, [token_set for token_set in batch.token_sets.values() if token_set.tokens]
    )
    tables = {
        "facts": to_frame(Facts, batch.facts).unnest(Facts.__struct_fields__),
        "release_rows": to_frame(ReleaseRow, batch.release_rows),
        "token_sets": token_sets.explode("tokens").unnest("tokens"),
    }
    with filling(step / batch.id) as draft:
        for table, frame in tables.items():
            write_part(table_path(draft, table), frame)
