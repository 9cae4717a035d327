"""Names the tokens whose ids moved between two crawls, from the stored files of each edited tokenizer."""

import functools

import msgspec

from tokcensus.comparison.changes import listed, moved_between, token_changes
from tokcensus.files.records import Folder
from tokcensus.parse.reader import FolderReader
from tokcensus.profiles.predicted_loads import predict_loads
from tokcensus.query.catalog import lookup, script
from tokcensus.query.sql import Connection, create_table
from tokcensus.report.formats import counted
from tokcensus.store.blobs import BlobStore
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Manifest
from tokcensus.store.snapshots import read_repos

_MOST_NAMED = 4


class _MovedIds(msgspec.Struct):
    repo_id: str
    subfolder: str
    summary: str


def name_moved_ids(connection: Connection, store: Store, old: Manifest, new: Manifest) -> None:
    """Adds them to the table `changes`."""
    if not (edited := connection.execute(lookup("edited_tokenizers").sql).fetchall()):
        return
    blobs, repo_ids = BlobStore(store.blobs), {repo_id for repo_id, _ in edited}
    readers = [FolderReader(blobs.get, manifest.file_names) for manifest in (old, new)]
    before, after = (
        {
            (repo.repo_id, one.subfolder): one
            for repo in read_repos(store, crawl, repo_ids)
            for one in repo.folders
        }
        for crawl in (old, new)
    )

    @functools.cache  # many repos make the same edit
    def summary(*folders: Folder) -> str | None:
        moved = token_changes(moved_between(*map(_ids, readers, folders))).moved
        return f"{counted(len(moved), 'token')} moved: {listed(moved, _MOST_NAMED)}" if moved else None

    summaries = {place: summary(before[place], after[place]) for place in edited}
    rows = [_MovedIds(repo_id, subfolder, text) for (repo_id, subfolder), text in summaries.items() if text]
    create_table(connection, "moved_ids", _MovedIds, rows)
    connection.execute(script("moved_ids"))


def _ids(reader: FolderReader, folder: Folder) -> dict[str, int]:
    layout = predict_loads(reader.parsed(reader.input(folder))).layout
    added = {token: token_id for token, token_id in layout.added.items() if token_id is not None}
    return (layout.base.ids if layout.base else {}) | added
