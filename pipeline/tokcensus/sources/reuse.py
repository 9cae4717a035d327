"""Decides what an earlier result for the same commit spares a crawl."""

from typing import NamedTuple

from tokcensus.derive.versions import facts_version
from tokcensus.files import names
from tokcensus.files.records import FileRef, Repo
from tokcensus.hub.download import BlobSink
from tokcensus.hub.errors import EmptyRepoError
from tokcensus.hub.metadata import Listed, RemoteFile, object_id


class Earlier(NamedTuple):
    repo: Repo
    fetch_plan: str | None


def is_reusable(earlier: Earlier, listed: Listed, blobs: BlobSink, *, skips_config: bool) -> bool:
    """Whether it has every file that the Hub lists, and still holds all that this crawl would read."""
    # An empty repo is far more often a bad reply than a fact.
    if earlier.fetch_plan != facts_version() or earlier.repo.reason == EmptyRepoError.REASON:
        return False
    held = {(folder.subfolder, ref.name): ref for folder in earlier.repo.folders for ref in folder.files}
    found = names.judged_folders(listed.files or listed.cut_files or {})
    if any((subfolder, name) not in held for subfolder, paths in found.items() for name in paths):
        return False
    if any(ref.held_key and ref.held_key not in blobs for ref in held.values()):
        return False
    return skips_config or not any(ref.name in names.CONFIG_FILES and ref.is_unread for ref in held.values())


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
