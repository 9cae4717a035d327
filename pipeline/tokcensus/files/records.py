"""What a fetch hands to the store: repos, their folders, and content-addressed blobs."""

import hashlib
from collections.abc import Callable
from typing import Any, Literal

import msgspec

from tokcensus.files.names import TOKENIZER_FILES
from tokcensus.store.older_formats.snapshots import UNREAD_SUFFIX

# Marks a blob that stands for an unfetched config.json and holds what the Hub's listing says of it.
LISTED_SUFFIX = ":listed"

# exact: as transformers would read it.
# repaired: the facts are read past copy-and-paste damage, which still counts against the folder.
# single: one file alone, which is judged once it is repaired. Nothing is known about its neighbours.
Reading = Literal["exact", "repaired", "single"]
Status = Literal[
    "ok", "no_tokenizer", "gated", "disabled", "gone", "lost_file", "unreadable", "too_large", "failed"
]


class Blob(msgspec.Struct, frozen=True):
    key: str
    data: bytes


BlobLookup = Callable[[str], Blob]


class FileRef(msgspec.Struct, frozen=True):
    """A file that a folder holds. With no blob it was refused or skipped."""

    name: str
    blob: str | None = None
    refusal: str | None = None
    # The name that a local file has on disk, if that is not `name`. transformers does not find such a file.
    saved_as: str | None = None

    @property
    def held_key(self) -> str | None:
        return None if self.blob is None or self.blob.endswith(UNREAD_SUFFIX) else self.blob

    @property
    def content_id(self) -> str | None:
        return None if self.blob is None else self.blob.partition(":")[0]

    @property
    def is_whole(self) -> bool:
        return self.blob is not None and self.blob == self.content_id

    @property
    def is_unread(self) -> bool:
        return self.refusal is None and (self.held_key is None or self.held_key.endswith(LISTED_SUFFIX))


class Folder(msgspec.Struct, frozen=True):
    subfolder: str
    files: tuple[FileRef, ...]
    reading: Reading = "exact"
    is_copy: bool = False
    # Other files of the repo whose names mislead a load; see lookalikes.py.
    lookalikes: tuple[str, ...] = ()
    # The class that a diffusers model_index.json names for this folder.
    pipeline_class: str | None = None

    @property
    def fileset_id(self) -> str:
        return digest([self.reading, self.files, self.lookalikes, self.pipeline_class])

    @property
    def has_tokenizer(self) -> bool:
        return any(ref.name in TOKENIZER_FILES for ref in self.files)


class Repo(msgspec.Struct):
    repo_id: str
    found_by: str
    revision: str | None = None
    downloads: int | None = None
    created_at: str | None = None
    license: str | None = None
    base_model: str | None = None
    status: Status = "failed"
    reason: str = "not fetched"
    folders: list[Folder] = []
    is_private: bool = False
    is_gated: bool = False
    task: str | None = None

    def with_folders(self, folders: list[Folder]) -> "Repo":
        if not any(folder.has_tokenizer for folder in folders):
            reason = "the repo holds no tokenizer files"
            return msgspec.structs.replace(self, status="no_tokenizer", reason=reason, folders=folders)
        reason = "1 tokenizer found" if len(folders) == 1 else f"{len(folders)} tokenizers found"
        return msgspec.structs.replace(self, status="ok", reason=reason, folders=folders)

    def ended(self, status: Status, reason: str) -> "Repo":
        return msgspec.structs.replace(self, status=status, reason=reason, folders=[])


class Spending(msgspec.Struct, frozen=True):
    """What a crawl asked of the Hub. Units are None where the endpoint reported no quota."""

    api_requests: int = 0
    resolver_requests: int = 0
    cdn_requests: int = 0
    rate_limited_requests: int = 0
    api_units: int | None = None
    resolver_units: int | None = None

    def __add__(self, other: "Spending") -> "Spending":
        def added(first: int | None, second: int | None) -> Any:
            return None if first is None and second is None else (first or 0) + (second or 0)

        return Spending(*map(added, msgspec.structs.astuple(self), msgspec.structs.astuple(other)))


def git_blob_id(data: bytes, algorithm: str = "sha1") -> str:
    checksum = hashlib.new(algorithm, b"blob %d\0" % len(data), usedforsecurity=False)
    checksum.update(data)
    return checksum.hexdigest()


def has_hash(data: bytes, content_id: str) -> bool:
    """Whether this is the content that the Hub names so."""
    if len(content_id) == 40:
        return content_id == git_blob_id(data)
    # An LFS file, or a git blob in a SHA-256 repo.
    return content_id == hashlib.sha256(data).hexdigest() or content_id == git_blob_id(data, "sha256")


def whole_blob(data: bytes) -> Blob:
    return Blob(git_blob_id(data), data)


def digest(value: object) -> str:
    """A 96-bit id for plain data, whatever the order of its keys."""
    return hashlib.blake2b(msgspec.msgpack.encode(value, order="sorted"), digest_size=12).hexdigest()
