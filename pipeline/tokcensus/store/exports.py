"""An export as a store: one crawl's finished tables, on disk or in a Hub dataset, with no raw files."""

import os
import re
from pathlib import Path
from typing import Annotated

import msgspec

from tokcensus.errors import TokcensusError
from tokcensus.store.manifest import Manifest
from tokcensus.store.parts import DamagedStoreError, Part, flaw

EXPORT_FORMAT = 2
CONTENTS = "store.json"
TABLE_PREFIX = "store-"
# By these, an export that lacks its contents is told from a folder that is no store yet.
_FLAT_FILES = ("SHA256SUMS", "repos.parquet")
# A `Path` keeps only one of the two slashes.
_HUB_ADDRESS = re.compile(r"(?:hf:|https:/+(?:huggingface|hf)\.co)/+(.*)", re.DOTALL)


class Table(Part, frozen=True):
    name: Annotated[str, msgspec.Meta(pattern=rf"^{TABLE_PREFIX}[a-z_]+\.parquet\Z")]


class _Versioned(msgspec.Struct):
    export_format: int


class Contents(msgspec.Struct, kw_only=True):
    export_format: int = EXPORT_FORMAT
    # The version of tokcensus whose rules gave the findings.
    analysed_by: str
    # The codes of those rules. None in format 1.
    rules: list[str] | None = None
    manifest: Manifest
    # The crawl that `changes` is held against.
    previous: Manifest | None
    tables: list[Table]


class Export:
    def __init__(self, root: Path, contents: Contents, address: str | None = None) -> None:
        """`address` is the web page of the Hub dataset that it came from."""
        self.root, self.contents, self.address = root, contents, address

    def manifests(self) -> list[Manifest]:
        return [self.contents.manifest]

    def manifest(self, snapshot_id: str | None = None) -> Manifest:
        held = self.contents.manifest
        if snapshot_id not in (None, held.snapshot_id):
            raise TokcensusError(f"no snapshot {snapshot_id!r} in this export; it holds {held.snapshot_id}")
        return held

    def tables(self) -> dict[str, Path]:
        for part in self.contents.tables:
            if found := flaw(self.root, part):
                raise DamagedStoreError(f"the export is damaged: {found}. Copy or download it again.")
        paths = (self.root / part.name for part in self.contents.tables)
        return {path.stem.removeprefix(TABLE_PREFIX): path for path in paths}


def hub_address(store: str | os.PathLike[str]) -> str | None:
    """What follows `hf://`, or the Hub's host in a pasted URL."""
    match = _HUB_ADDRESS.fullmatch(os.fspath(store))
    return match[1] if match else None


def is_export(store: str | os.PathLike[str]) -> bool:
    root = Path(store).expanduser()
    has_export_files = (root / CONTENTS).is_file() or all((root / name).is_file() for name in _FLAT_FILES)
    return hub_address(store) is not None or (has_export_files and not (root / "snapshots").is_dir())


def open_export(store: str | os.PathLike[str]) -> Export:
    if (address := hub_address(store)) is not None:
        from tokcensus.hub.datasets import fetch_export  # huggingface_hub is slow to import

        return fetch_export(address)
    root = Path(store).expanduser().absolute()
    if not (root / CONTENTS).is_file():
        raise TokcensusError(
            f"the export {root} has no {CONTENTS}. Either it was not copied whole, or an older tokcensus "
            "wrote it; then export the crawl again"
        )
    return Export(root, read_contents(root / CONTENTS))


def read_contents(path: Path) -> Contents:
    """An export may be a stranger's, so whatever becomes a path, a name in SQL or a link is checked."""
    text = path.read_bytes()
    try:
        if (version := msgspec.json.decode(text, type=_Versioned).export_format) > EXPORT_FORMAT:
            raise TokcensusError(
                f"the export is in format {version}, newer than the format {EXPORT_FORMAT} that this "
                "tokcensus reads; upgrade tokcensus"
            )
        contents = msgspec.json.decode(text, type=Contents)
    except msgspec.DecodeError as error:
        raise DamagedStoreError(f"the export is damaged: {path} cannot be read ({error})") from None
    for manifest in filter(None, (contents.manifest, contents.previous)):
        has_plain_names = re.fullmatch(
            r"[\w:.+-]+", manifest.snapshot_id + manifest.finished_at + contents.analysed_by, re.ASCII
        )
        if not has_plain_names or not re.fullmatch(
            r"https?://[^\s<>]+", manifest.scope.endpoint or "http://-"
        ):
            raise DamagedStoreError(f"the export is damaged: {path} has a malformed id, date or endpoint")
    return contents
