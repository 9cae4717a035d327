"""Writes files atomically, and checks them against their recorded checksums."""

import hashlib
import os
import uuid
from pathlib import Path

import msgspec
import xxhash

from tokcensus.errors import TokcensusError


class DamagedStoreError(TokcensusError):
    """Something that cannot be computed again is missing or altered."""


class Part(msgspec.Struct, frozen=True):
    name: str
    rows: int
    checksum: str


def write_atomically(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with temporary.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_64).hexdigest()


def flaw(folder: Path, part: Part) -> str | None:
    path = folder / part.name
    try:
        return None if checksum(path) == part.checksum else f"{path} is not as it was written"
    except FileNotFoundError:
        return f"{path} is missing"


def receipt_of(path: Path) -> Path:
    return path.with_suffix(".json")


def sort_parts(folder: Path) -> tuple[list[Path], list[str]]:
    """The folder's sound parts, and what is wrong with the others.

    Each has a JSON receipt with its checksum beside it. A part of format 1 has none, and is trusted.
    """
    sound, flaws = [], []
    for path in sorted({path.with_suffix(".parquet") for path in folder.glob("[!.]*.[jp]*")}):
        try:
            found = flaw(folder, msgspec.json.decode(receipt_of(path).read_bytes(), type=Part))
        except (FileNotFoundError, msgspec.DecodeError):
            found = None if path.exists() else f"{path} is missing"
        if found:
            flaws.append(found)
        else:
            sound.append(path)
    return sound, flaws
