"""Reuses what an earlier crawl fetched of the same commit."""

from typing import NamedTuple

from tokcensus.files import names
from tokcensus.files.records import FileRef, Repo
from tokcensus.hub.download import BlobSink
from tokcensus.hub.errors import EmptyRepoError
from tokcensus.hub.metadata import Listed, RemoteFile, object_id
from tokcensus.sources.hub_folder import skipped_files


class Earlier(NamedTuple):
    repo: Repo
    # Its crawl looked for all that a crawl looks for now.
    is_up_to_date: bool = True


def is_reusable(earlier: Earlier, listed: Listed, blobs: BlobSink, *, skips_config: bool) -> bool:
    """Whether it has every file that the Hub lists, and the store holds all that this crawl would fetch."""
    # An empty repo is far more often a bad reply than a fact.
    if not earlier.is_up_to_date or earlier.repo.reason == EmptyRepoError.REASON:
        return False
    held = {(folder.subfolder, ref.name): ref for folder in earlier.repo.folders for ref in folder.files}
    found = names.judged_folders(listed.files or listed.cut_files or {})
    if any((subfolder, name) not in held for subfolder, paths in found.items() for name in paths):
        return False
    if not is_held(earlier.repo, blobs):
        return False
    return all(
        ref.name in skipped_files(listed, subfolder, skips_config=skips_config)
        for (subfolder, _), ref in held.items()
        if ref.is_unread
    )


def is_held(repo: Repo, blobs: BlobSink) -> bool:
    """Whether the store has every file that was fetched of this repo."""
    return all(ref.held_key in blobs for folder in repo.folders for ref in folder.files if ref.held_key)


def with_known_hashes(files: dict[str, RemoteFile], earlier: Repo) -> dict[str, RemoteFile]:
    """Names the content of the files that were met before, so that they cost no request."""
    found, known = names.judged_folders(files), {}
    for folder in earlier.folders:
        for ref in folder.files:
            path = found.get(folder.subfolder, {}).get(ref.name)
            if path and (content_id := hub_id_of(ref)):
                known[path] = RemoteFile(content_id)
    return files | known


def hub_id_of(ref: FileRef) -> str | None:
    """The Hub's own id of a file's content; None where we have none, or one that we made up."""
    return object_id(ref.content_id)
