"""The base vocabulary, from whichever file holds it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from tokcensus.escaping import storable
from tokcensus.files.json_text import JsonObject, UnreadableError, refuse_lfs_pointer
from tokcensus.files.records import digest, git_blob_id
from tokcensus.parse.values import SENTINEL

_SENTENCEPIECE_TYPES = {1: "unigram", 2: "bpe", 3: "word", 4: "char"}
_FINGERPRINT_PIECES = 16


@dataclass(frozen=True)
class Vocabulary:
    pieces: Sequence[str]
    ids: dict[str, int]

    @classmethod
    def from_pieces(cls, pieces: Sequence[str]) -> "Vocabulary":
        return cls(pieces, dict(zip(pieces, range(len(pieces)), strict=True)))

    @classmethod
    def from_table(cls, table: JsonObject) -> "Vocabulary":
        if not all(type(token_id) is int and 0 <= token_id < 2**32 for token_id in table.values()):
            raise UnreadableError("its vocabulary has an id that is not a whole number")
        return cls(sorted(table, key=lambda piece: (table[piece], piece)), table)

    @cached_property
    def sentinels(self) -> dict[str, int]:
        return {
            piece: token_id
            for piece, token_id in self.ids.items()
            if "<extra_id_" in piece and SENTINEL.fullmatch(piece)
        }

    def extended(self, pieces: Sequence[str]) -> "Vocabulary":
        appended = {piece: len(self.pieces) + offset for offset, piece in enumerate(pieces)}
        return Vocabulary([*self.pieces, *pieces], self.ids | appended)


@dataclass(frozen=True)
class SentencePiece:
    vocabulary: Vocabulary
    model_type: str
    content_id: str


def read_sentencepiece(data: bytes) -> SentencePiece:
    # Imported here because most checks never meet a SentencePiece model and must answer quickly.
    from google.protobuf.message import DecodeError
    from sentencepiece import sentencepiece_model_pb2

    refuse_lfs_pointer(data)
    try:
        model = sentencepiece_model_pb2.ModelProto.FromString(data)
    except DecodeError:
        raise UnreadableError("it is not a SentencePiece model, or is cut short") from None
    pieces = [entry.piece for entry in model.pieces]
    if not pieces or not all(isinstance(piece, str) for piece in pieces):
        raise UnreadableError("it is not a SentencePiece model: it holds no readable pieces")
    model_type = _SENTENCEPIECE_TYPES[model.trainer_spec.model_type]
    return SentencePiece(Vocabulary.from_pieces(pieces), model_type, git_blob_id(data))


def fingerprint(pieces_from_last: Iterable[str]) -> str | None:
    """Names a vocabulary by its last ordinary pieces, which every format and a tail read all show."""
    ordinary = []
    for piece in pieces_from_last:
        if not piece.endswith(">"):
            ordinary.append(storable(piece))
            if len(ordinary) == _FINGERPRINT_PIECES:
                return digest(ordinary)
    return None
