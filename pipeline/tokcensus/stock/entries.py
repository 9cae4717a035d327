"""Reads and writes the checked-in list of stock tokenizers."""

from pathlib import Path

import msgspec

from tokcensus.errors import TokcensusError
from tokcensus.resources import resource
from tokcensus.store.parts import write_atomically


class StockTokenizer(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """One line of the list. With no `vocabulary_id`, it has not been read yet."""

    repo_id: str
    # Other repos that are taken to have the same tokenizer.
    also_in: list[str] = []
    # Where it was read: a commit of its own repo, or else a copy.
    revision: str | None = None
    copy: str | None = None
    # The rest are facts, as docs/columns.md describes them.
    family: str | None = None
    variant: str | None = None
    vocabulary_id: str | None = None
    piece_count: int | None = None
    extra_ids: int | None = None
    sentinel_count: int | None = None
    sentinel_order: str | None = None
    # Its added tokens and trailing pieces.
    tokens: list[str] = []

    @property
    def read_from(self) -> str:
        if self.vocabulary_id is None:
            return "not read yet"
        return f"a copy: {self.copy}" if self.copy else f"its own repo at {(self.revision or '')[:7]}"


def list_path() -> Path:
    return resource("data/stock-tokenizers.jsonl")


def stock_tokenizers() -> list[StockTokenizer]:
    try:
        return msgspec.json.Decoder(StockTokenizer).decode_lines(list_path().read_bytes())
    except msgspec.DecodeError as error:
        raise TokcensusError(f"{list_path()} is damaged: {error}") from None


def write_list(entries: list[StockTokenizer]) -> None:
    write_atomically(list_path(), msgspec.json.Encoder().encode_lines(entries))
