"""What the loopback Hub holds."""

import contextlib
import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

# A longer list of files is cut here, with nothing to show it.
MAX_SIBLINGS = 1000


class Content:
    """A file as parts, so that thousands of large files can share most of their bytes."""

    def __init__(self, *parts, is_lfs=False, is_lost=False):
        self.parts, self.is_lfs, self.is_lost = parts, is_lfs or is_lost, is_lost
        self.size = sum(map(len, parts))

    @cached_property
    def oid(self):
        checksum = hashlib.sha256() if self.is_lfs else hashlib.sha1(b"blob %d\0" % self.size)
        for part in self.parts:
            checksum.update(part)
        return checksum.hexdigest()

    @cached_property
    def config_digest(self):
        """What the listing shows of a config.json."""
        with contextlib.suppress(ValueError, KeyError, TypeError):
            return {"model_type": json.loads(self.read())["model_type"]}
        return {}

    def read(self, start=0, stop=None):
        stop = self.size if stop is None else stop
        pieces = []
        for part in self.parts:
            pieces.append(part[max(start, 0) : max(stop, 0)])
            start, stop = start - len(part), stop - len(part)
        return b"".join(pieces)


def as_content(value):
    if isinstance(value, Content):
        return value
    return Content(
        value if isinstance(value, bytes) else json.dumps(value, indent=2, ensure_ascii=False).encode()
    )


def in_lfs(files, name, **options):
    return files | {name: Content(as_content(files[name]).read(), is_lfs=True, **options)}


@dataclass
class FakeRepo:
    id: str
    files: dict
    tags: tuple = ("t5",)
    downloads: int = 0
    created_at: str = "2023-05-01T00:00:00.000Z"
    gated: bool = False
    disabled: bool = False
    private: bool = False
    base_model: str | None = None
    # Further names of its one commit, such as refs/pr/1.
    refs: tuple = ()
    # Fields that replace those of the listing row, for rows that lie or are odd.
    overrides: dict = field(default_factory=dict)
    number: int = 0

    def __post_init__(self):
        self.commit(self.files)

    def commit(self, changes):
        """Write these files; None deletes one."""
        self.files = {
            path: as_content(value) for path, value in (self.files | changes).items() if value is not None
        }
        self.__dict__.pop("sha", None)

    @cached_property
    def sha(self):
        listing = [self.id, *((path, content.oid) for path, content in sorted(self.files.items()))]
        return hashlib.sha1(repr(listing).encode()).hexdigest()

    def row(self, blobs=False):
        siblings = [
            {"rfilename": path} | (self._blob_fields(content) if blobs else {})
            for path, content in islice(self.files.items(), MAX_SIBLINGS)
        ]
        row = {
            "_id": f"{self.number:024x}",
            "id": self.id,
            "sha": self.sha,
            "tags": list(self.tags),
            "downloads": self.downloads,
            "createdAt": self.created_at,
            "gated": "manual" if self.gated else False,
            "disabled": self.disabled,
            "private": self.private,
            "siblings": siblings,
            "config": self.files["config.json"].config_digest if "config.json" in self.files else {},
        }
        if self.base_model:
            row["baseModels"] = {"relation": "adapter", "models": [{"id": self.base_model}]}
        return row | self.overrides

    def tree(self):
        folders = sorted({path.rpartition("/")[0] for path in self.files} - {""})
        return [{"type": "directory", "path": folder, "oid": "0" * 40, "size": 0} for folder in folders] + [
            {"type": "file", "path": path, "size": content.size, "oid": content.oid[:40]}
            | (
                {"lfs": {"oid": content.oid, "size": content.size, "pointerSize": 130}}
                if content.is_lfs
                else {}
            )
            for path, content in self.files.items()
        ]

    @staticmethod
    def _blob_fields(content):
        large = (
            {"lfs": {"sha256": content.oid, "size": content.size, "pointerSize": 130}}
            if content.is_lfs
            else {}
        )
        return {"blobId": content.oid[:40], "size": content.size} | large
