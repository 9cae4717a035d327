"""The base vocabulary, from whichever file holds it."""

import base64
import io
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from operator import attrgetter

from tokcensus.files.json_text import JsonObject, UnreadableError, refuse_over
from tokcensus.files.limits import MAX_PIECES
from tokcensus.parse.values import SENTINEL, content_digest

TIKTOKEN = "tiktoken"
_SENTENCEPIECE_TYPES = {1: "unigram", 2: "bpe", 3: "word", 4: "char"}
_TIKTOKEN_START = re.compile(rb"[A-Za-z0-9+/=]+ 0\r?\n[A-Za-z0-9+/=]+ 1\r?\n")
# With fewer, it is a stub, and stubs are not kin to each other.
_FEWEST_ORDINARY_PIECES = 16


@dataclass(frozen=True)
class SentencePieceSpec:
    """What a SentencePiece file holds besides its pieces."""

    # `byte_fallback` and `add_dummy_prefix`.
    switches: dict[str, bool]
    # The normalizer's table, as tokenizer.json would write it.
    charsmap: str


@dataclass(frozen=True, eq=False)
class Vocabulary:
    pieces: Sequence[str]
    # The ids as a file gives them; without it, a piece's id is its place.
    table: dict[str, int] | None = None
    # For a SentencePiece file: its kind of model, or TIKTOKEN if it only has the name of one.
    kind: str | None = None
    spec: SentencePieceSpec | None = None
    # The table numbers the pieces from 0, with no gap or repeat.
    is_dense_table: bool = False
    _identities: dict[int, str] = field(default_factory=dict, init=False)

    @classmethod
    def from_table(cls, table: JsonObject) -> "Vocabulary":
        refuse_over(len(table), MAX_PIECES, "pieces")
        if table and all(isinstance(inner, dict) for inner in table.values()):
            return cls([], kind="one for each language")  # as Wav2Vec2's multilingual models save it
        ids, places = list(table.values()), list(range(len(table)))
        are_integers = set(map(type, ids)) <= {int}
        if are_integers and ids == places:
            return cls(list(table), table, is_dense_table=True)
        if not are_integers or min(ids) < 0 or max(ids) >= 2**32:
            raise UnreadableError("its vocabulary has an id that is not a whole number")
        return cls(sorted(table, key=table.__getitem__), table, is_dense_table=sorted(ids) == places)

    @cached_property
    def ids(self) -> dict[str, int]:
        return self.table or dict(zip(self.pieces, range(len(self.pieces)), strict=True))

    @cached_property
    def sentinels(self) -> dict[str, int]:
        found = [piece for piece in self.pieces if "<extra_id_" in piece]
        return {piece: self.ids[piece] for piece in found if SENTINEL.fullmatch(piece)}

    def count_before_tags(self, added: Container[str]) -> int:
        """How many pieces come before the sentinels, tags and added tokens at the end."""
        stop = len(self.pieces)
        while stop and (self.pieces[stop - 1].endswith(">") or self.pieces[stop - 1] in added):
            stop -= 1
        return stop

    def identity(self, stop: int) -> str | None:
        """A hash of the first `stop` pieces with their ids."""
        if stop not in self._identities:
            pieces = self.pieces[:stop]
            ordinary = islice((piece for piece in pieces if not piece.endswith(">")), _FEWEST_ORDINARY_PIECES)
            if len(list(ordinary)) < _FEWEST_ORDINARY_PIECES:
                return None
            ids = [self.table[piece] for piece in pieces] if self.table and not self.is_dense_table else []
            is_in_order = ids == list(range(len(ids)))
            self._identities[stop] = content_digest(
                pieces if is_in_order else dict(zip(pieces, ids, strict=True))
            )
        return self._identities[stop]


def read_sentencepiece(data: bytes) -> Vocabulary:
    # Imported here because most checks never meet a SentencePiece model and must answer quickly.
    from google.protobuf.message import DecodeError
    from sentencepiece import sentencepiece_model_pb2

    if _TIKTOKEN_START.match(data):
        return Vocabulary([], kind=TIKTOKEN)
    try:
        model = sentencepiece_model_pb2.ModelProto.FromString(data)
    except DecodeError:
        raise UnreadableError("it is not a SentencePiece model, or is cut short") from None
    refuse_over(len(model.pieces), MAX_PIECES, "pieces")
    pieces = list(map(attrgetter("piece"), model.pieces))
    if set(map(type, pieces)) != {str}:
        raise UnreadableError("it is not a SentencePiece model: it holds no readable pieces")
    trainer, normalizer = model.trainer_spec, model.normalizer_spec
    spec = SentencePieceSpec(
        switches={"byte_fallback": trainer.byte_fallback, "add_dummy_prefix": normalizer.add_dummy_prefix},
        charsmap=base64.b64encode(normalizer.precompiled_charsmap).decode(),
    )
    return Vocabulary(pieces, kind=_SENTENCEPIECE_TYPES[trainer.model_type], spec=spec)


def read_lines(data: bytes) -> list[str]:
    """As transformers reads a text file. A final line end leaves an empty last line."""
    refuse_over(max(data.count(b"\n"), data.count(b"\r")), MAX_PIECES, "lines")
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8").read().split("\n")
    except UnicodeDecodeError as error:
        raise UnreadableError(f"it is not UTF-8 text (byte {error.start})") from None


def read_word_list(data: bytes) -> Vocabulary:
    lines = read_lines(data)
    return Vocabulary(lines if lines[-1] else lines[:-1])
