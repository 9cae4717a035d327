"""Reads and writes tokenizer.lock. docs/lock.md describes the format."""

import json
from pathlib import Path
from typing import Annotated

import msgspec

from tokcensus.errors import TokcensusError
from tokcensus.escaping import visible_json
from tokcensus.files.text import decode

FILE_NAME = "tokenizer.lock"
FORMAT = 1
_MOST_BYTES = 256 * 2**20
_Sha256 = Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]
_Ids = list[int | None]


class _Entry(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class LockedToken(_Entry, kw_only=True):
    id: int
    token: str
    flags: list[str]


class LockedText(_Entry, kw_only=True):
    kind: str
    text: str
    text_pair: str | None = None
    ids: _Ids | None
    token_type_ids: list[int] | None = None
    decoded: str | None = None
    decoded_skipping_special: str | None = None
    raises: bool = False


class LockedChat(_Entry, kw_only=True):
    template: str
    messages: list[tuple[str, str]]
    rendered: str | None
    ids: _Ids | None


class Lock(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    format: int
    transformers: Annotated[str, msgspec.Meta(pattern=r"^\d+\.\d+[\w.]{0,30}$")]
    tokenizers: str | None
    vocabulary_size: int
    vocabulary_sha256: _Sha256
    model_sha256: _Sha256 | None
    steps_sha256: _Sha256 | None
    # By the name of each vocabulary file beside tokenizer.json.
    file_vocabularies: dict[str, _Sha256]
    label_ids: list[int] | None
    splits_at_random: bool
    special_tokens: dict[str, tuple[str, int | None]]
    chat_templates: dict[str, _Sha256]
    settings: dict[str, str | int | float | None]
    # Of `texts` and `chats` together. A bad merge may drop lines and leave valid JSON.
    entry_count: int
    added_tokens: list[LockedToken]
    texts: Annotated[list[LockedText], msgspec.Meta(min_length=1)]
    chats: list[LockedChat]


class _Head(msgspec.Struct):
    format: int


def encoded(lock: Lock) -> bytes:
    """JSON with one token, text or chat a line, so that a diff shows which of them changed."""

    def one_line(value: object) -> str:
        return visible_json(json.dumps(value, ensure_ascii=False))

    def member(key: str, value: object) -> str:
        if isinstance(value, list) and value:
            return f'  "{key}": [\n' + ",\n".join(f"    {one_line(entry)}" for entry in value) + "\n  ]"
        return f'  "{key}": {one_line(value)}'

    members = (member(*item) for item in msgspec.to_builtins(lock).items())
    return ("{\n" + ",\n".join(members) + "\n}\n").encode()


def read_lock(path: Path) -> Lock:
    def damaged(cause: object) -> TokcensusError:
        return TokcensusError(
            f"{path} is damaged: {cause}. Restore it from git, or delete it and run `tokcensus lock` again"
        )

    if not path.exists():
        raise TokcensusError(f"there is no {path}; `tokcensus lock` without --check writes it")
    if not path.is_file() or path.stat().st_size > _MOST_BYTES:
        raise damaged(f"it is not a file of up to {_MOST_BYTES // 2**20} MiB")
    try:
        text, _ = decode(path.read_bytes())
        if "\n<<<<<<< " in f"\n{text}":
            raise damaged("it has a merge conflict")
        if (written := msgspec.json.decode(text, type=_Head).format) > FORMAT:
            raise TokcensusError(
                f"{path} has format {written}, which is newer than this tokcensus reads. Upgrade tokcensus"
            )
        lock = msgspec.json.decode(text, type=Lock)
    except (ValueError, RecursionError) as error:
        raise damaged(error) from None
    if lock.format != FORMAT:
        raise damaged(f"there is no format {lock.format}")
    if (count := len(lock.texts) + len(lock.chats)) != lock.entry_count:
        raise damaged(f"it has {count:,} texts and chats, and was written with {lock.entry_count:,}")
    return lock
