"""The base vocabulary, from whichever file holds it."""

import base64
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from tokcensus.escaping import storable
from tokcensus.files.json_text import JsonObject, UnreadableError, refuse_over
from tokcensus.files.limits import MAX_PIECES
from tokcensus.files.records import digest
from tokcensus.parse.values import SENTINEL, json_digest

TIKTOKEN = "tiktoken"
_SENTENCEPIECE_TYPES = {1: "unigram", 2: "bpe", 3: "word", 4: "char"}
_PIECE_TYPES = {"control": 3, "user_defined": 4}
_TIKTOKEN_START = re.compile(rb"[A-Za-z0-9+/=]+ 0\r?\n[A-Za-z0-9+/=]+ 1\r?\n")
_FINGERPRINT_PIECES = 16


@dataclass(frozen=True)
class SentencePieceSpec:
    """What a SentencePiece file holds besides its pieces."""

    # By the names in a profile's SENTENCEPIECE_SWITCHES.
    switches: dict[str, bool]
    unk_id: int
    unk_piece: str
    # The normalizer's table, as tokenizer.json would write it.
    charsmap: str
    pieces_by_type: dict[str, list[str]]


@dataclass(frozen=True, eq=False)
class Vocabulary:
    pieces: Sequence[str]
    # The ids as a file gives them; without it, a piece's id is its place.
    table: dict[str, int] | None = None
    # For a SentencePiece file: its kind of model, or TIKTOKEN if it only has the name of one.
    kind: str | None = None
    # One for each piece, where the file gives them.
    scores: Sequence[float] = ()
    spec: SentencePieceSpec | None = None

    @classmethod
    def from_table(cls, table: JsonObject) -> "Vocabulary":
        refuse_over(len(table), MAX_PIECES, "pieces")
        if table and all(isinstance(inner, dict) for inner in table.values()):
            return cls([], kind="one for each language")  # as Wav2Vec2's multilingual models save it
        ids = table.values()
        if set(map(type, ids)) - {int} or min(ids, default=0) < 0 or max(ids, default=0) >= 2**32:
            raise UnreadableError("its vocabulary has an id that is not a whole number")
        return cls(sorted(table, key=table.__getitem__), table)

    @cached_property
    def ids(self) -> dict[str, int]:
        return self.table or dict(zip(self.pieces, range(len(self.pieces)), strict=True))

    @cached_property
    def content_id(self) -> str:
        try:
            return digest([self.pieces, self.scores, list(self.table.values()) if self.table else None])
        except (OverflowError, UnicodeEncodeError):
            return json_digest([self.pieces, self.scores, self.table])

    @cached_property
    def sentinels(self) -> dict[str, int]:
        return {
            piece: token_id
            for piece, token_id in self.ids.items()
            if "<extra_id_" in piece and SENTINEL.fullmatch(piece)
        }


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
    pieces = [entry.piece for entry in model.pieces]
    if not pieces or not all(isinstance(piece, str) for piece in pieces):
        raise UnreadableError("it is not a SentencePiece model: it holds no readable pieces")
    trainer, normalizer = model.trainer_spec, model.normalizer_spec
    kind, types = _SENTENCEPIECE_TYPES[trainer.model_type], [entry.type for entry in model.pieces]
    spec = SentencePieceSpec(
        switches={
            "is_bpe": kind == "bpe",
            "byte_fallback": trainer.byte_fallback,
            "add_dummy_prefix": normalizer.add_dummy_prefix,
            "remove_extra_whitespaces": normalizer.remove_extra_whitespaces,
        },
        unk_id=trainer.unk_id,
        unk_piece=str(trainer.unk_piece),
        charsmap=base64.b64encode(normalizer.precompiled_charsmap).decode(),
        pieces_by_type={
            name: [piece for piece, found in zip(pieces, types, strict=True) if found == number and piece]
            for name, number in _PIECE_TYPES.items()
        },
    )
    return Vocabulary(pieces, kind=kind, scores=[entry.score for entry in model.pieces], spec=spec)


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


def fingerprint(pieces_from_last: Iterable[str]) -> str | None:
    """Names a vocabulary by its last ordinary pieces, which every format and a tail read all show."""
    ordinary = []
    for piece in pieces_from_last:
        if not piece.endswith(">"):
            ordinary.append(storable(piece))
            if len(ordinary) == _FINGERPRINT_PIECES:
                return digest(ordinary)
    return None
