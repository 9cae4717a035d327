"""Lays a stored tokenizer out on disk, fetching whole what the crawl read in part or not at all."""

from pathlib import Path

from tokcensus.crawl.reuse import hub_id_of
from tokcensus.files import names
from tokcensus.files.records import FileRef, Repo
from tokcensus.hub.client import OversizeError
from tokcensus.hub.download import BlobSink, Downloader
from tokcensus.hub.metadata import RemoteFile
from tokcensus.sql import Row

# Only these fixed names ever become paths, and none of them is code.
_LOADED_FILES = names.DEFINING_FILES | {names.MODEL_CONFIG}


def loaded_files(row: Row) -> list[FileRef]:
    return [FileRef(**entry) for entry in row["files"] if entry["name"] in _LOADED_FILES]


def needs_download(row: Row) -> bool:
    return not all(ref.is_whole or ref.refusal for ref in loaded_files(row))


async def write_folder(row: Row, folder: Path, blobs: BlobSink, downloader: Downloader | None) -> None:
    folder.mkdir()
    repo = Repo(row["repo_id"], "verify", row["revision"])
    for ref in loaded_files(row):
        if ref.refusal:
            raise OversizeError(f"{ref.name}: {ref.refusal}")
        key = ref.blob
        if key is None or not ref.is_whole:
            assert downloader is not None
            path = f"{row['subfolder']}/{ref.name}".lstrip("/")
            key = await downloader.fetch(repo, path, RemoteFile(hub_id_of(ref)))
        (folder / ref.name).write_bytes(blobs.get(key).data)
