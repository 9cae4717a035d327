"""Decides what an earlier result for the same commit spares a crawl."""

from tokcensus.files import names
from tokcensus.files.records import ENDS_SUFFIX, Repo
from tokcensus.hub.errors import EmptyRepoError
from tokcensus.hub.metadata import Listed, RemoteFile, object_id


def is_reusable(earlier: Repo, listed: Listed, *, skips_config: bool) -> bool:
    """Whether it has every file that the Hub lists, and has read all that this crawl would."""
    if earlier.reason == EmptyRepoError.REASON:  # far more often a bad reply than a fact
        return False
    held = {(folder.subfolder, ref.name): ref for folder in earlier.folders for ref in folder.files}
    found = names.tokenizer_folders(listed.files or listed.cut_files or {})
    if any((subfolder, name) not in held for subfolder, paths in found.items() for name in paths):
        return False
    return skips_config or not any(ref.name in names.CONFIG_FILES and ref.is_unread for ref in held.values())


def with_known_hashes(files: dict[str, RemoteFile], earlier: Repo) -> dict[str, RemoteFile]:
    """Names the content of the files that were read before, so that they cost no request."""
    found, known = names.tokenizer_folders(files), {}
    for folder in earlier.folders:
        for ref in folder.files:
            path = found.get(folder.subfolder, {}).get(ref.name)
            if path and ref.blob and (content_id := content_id_of(ref.blob)):
                known[path] = RemoteFile(content_id)
    return files | known


def content_id_of(key: str) -> str | None:
    """The Hub's own id behind a blob key; None where the key is one that we made up."""
    return object_id(key.removesuffix(ENDS_SUFFIX))
