"""Reads a stock tokenizer anew, from its own repo or from a copy."""

from contextlib import suppress

from msgspec.structs import replace

from tokcensus.errors import TokcensusError
from tokcensus.facts.describe import Batch
from tokcensus.parse.reader import FolderReader
from tokcensus.sources.target import read_one_tokenizer
from tokcensus.stock.entries import StockTokenizer


def from_own_repo(entry: StockTokenizer) -> StockTokenizer:
    """A repo in `also_in` is dropped if it turns out to differ, and stays if it cannot be read."""
    found = _read(entry.repo_id, entry)
    return replace(found, also_in=[name for name in entry.also_in if not _differs(name, found)])


def from_copy(entry: StockTokenizer, path: str, description: str) -> StockTokenizer:
    # Saving a tokenizer may rewrite extra_ids, so a copy says nothing of the value in the repo.
    return replace(_read(path, entry), revision=None, copy=description, extra_ids=None)


def _differs(name: str, entry: StockTokenizer) -> bool:
    with suppress(TokcensusError):
        other = _read(name, entry)
        return other.vocabulary_id != entry.vocabulary_id or not set(entry.tokens).issuperset(other.tokens)
    return False


def _read(target: str, entry: StockTokenizer) -> StockTokenizer:
    one = read_one_tokenizer(target, "read")
    reader, batch = FolderReader(one.blobs.get), Batch()
    facts = batch.add(reader, reader.input(one.folder))
    identity, sentinels = facts.identity, facts.sentinels
    if identity.vocabulary_id is None:
        raise TokcensusError(f"cannot read {target}: it has no vocabulary that tokcensus can read")
    added = [token.token for token in batch.token_sets[facts.tokens.token_set_id].tokens]
    return StockTokenizer(
        repo_id=entry.repo_id,
        also_in=entry.also_in,
        revision=one.where.repo.revision,
        family=identity.family,
        variant=identity.variant,
        vocabulary_id=identity.vocabulary_id,
        piece_count=identity.piece_count,
        extra_ids=sentinels.sentinel_count if facts.settings.extra_ids is None else facts.settings.extra_ids,
        sentinel_count=sentinels.sentinel_count,
        sentinel_order=sentinels.sentinel_order,
        tokens=[*added, *identity.trailing_pieces],
    )
