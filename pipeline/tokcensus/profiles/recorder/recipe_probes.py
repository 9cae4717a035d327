"""The small folders that show which parts of a pipeline a class keeps, and what it builds instead."""

import base64
import functools
import string

import sentencepiece
from sentencepiece import sentencepiece_model_pb2

from tokcensus.demo.builders import Files, template
from tokcensus.files import names
from tokcensus.parse.settings import NAMED_TOKENS
from tokcensus.profiles.recorder import probes

# Each named token is a piece of its own, so that an id shows which setting it came from.
NAMED = {key: f"<{key}>" for key in NAMED_TOKENS}
# Settings whose value is a text that may get into the frame, each with a value that the classes accept.
TEXT_SETTINGS = {"src_lang": "fr_XX", "language": "fr", "task": "translate"}
PIECES_BY_TYPE = {"control": "<control>", "user_defined": "<user_defined>"}
# No class has this id for its unknown token, so it can only have come from the file.
OWN_UNKNOWN_ID = 6
OWN_UNKNOWN_PIECE = "<own_unknown>"
# The last piece that two others make, with the best score.
BEST_MERGE = "ef"
ODD_FRAME = "<odd> $A <odd> <odd>"

_HEAD = ["<s>", "<pad>", "</s>", "<unk>", "<odd>", "<mask>", OWN_UNKNOWN_PIECE]
# Classes look these up by name.
_SOUGHT = [
    *("[CLS]", "[SEP]", "[UNK]", "<cls>", "<sep>", "<|endoftext|>", "<|startoftext|>"),
    *("<|startoftranscript|>", "<|notimestamps|>", "|"),
]
_LANGUAGES = ["en_XX", "fr_XX", "eng_Latn"]
_ORDINARY = ["▁", ".", *string.ascii_lowercase, "ab", "cd", BEST_MERGE]
_PIECES = [*_HEAD, *NAMED.values(), *PIECES_BY_TYPE.values(), *_SOUGHT, *_ORDINARY]


@functools.cache
def charsmap() -> bytes:
    """A real table with one rule, since the usual one would slow thousands of loads."""
    sentencepiece.set_min_log_level(2)
    normalizer = sentencepiece.SentencePieceNormalizer(norm_map=[("Ａ", "A")])
    return bytes(
        sentencepiece_model_pb2.NormalizerSpec.FromString(
            normalizer.serialized_normalizer_spec()
        ).precompiled_charsmap
    )


def json_shapes(kind: str) -> dict[str, Files]:
    """Four tokenizer.json: with no steps, with odd ones, and with common ones whose flags are on and off."""
    pieces = [*_PIECES, *_LANGUAGES]
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
    table = {"type": "Precompiled", "precompiled_charsmap": base64.b64encode(charsmap()).decode()}
    digits = {"type": "Digits", "individual_digits": True}
    shapes: dict[str, Files] = {
        "bare": {},
        "odd": {
            "normalizer": {"type": "Sequence", "normalizers": [table, {"type": "Nmt"}]},
            "pre_tokenizer": {"type": "Sequence", "pretokenizers": [digits, digits]},
            "post_processor": template(pieces, ODD_FRAME),
        },
    }
    for name, is_on in (("on", True), ("off", False)):
        flags = dict.fromkeys(("clean_text", "handle_chinese_chars", "strip_accents", "lowercase"), is_on)
        shapes[name] = {
            "normalizer": {"type": "BertNormalizer", **flags},
            "pre_tokenizer": byte_level
            | dict.fromkeys(("add_prefix_space", "trim_offsets", "use_regex"), is_on),
        }
    document = probes.tokenizer_json(kind)[names.TOKENIZER_JSON]
    document |= dict.fromkeys(("normalizer", "pre_tokenizer", "decoder")) | {"added_tokens": []}
    if kind == "Unigram":
        model: Files = {"vocab": [[piece, 0.0] for piece in pieces], "unk_id": OWN_UNKNOWN_ID}
    else:
        model = {
            "vocab": {piece: number for number, piece in enumerate(pieces)},
            "unk_token": OWN_UNKNOWN_PIECE,
        }
    document["model"] |= model
    return {name: {names.TOKENIZER_JSON: document | shape} for name, shape in shapes.items()}


def own_files(files: tuple[str, ...], style: probes.Style, switches: Files, has_charsmap: bool) -> Files:
    pieces = [*_PIECES, *_LANGUAGES]
    return {
        file: _sentencepiece(switches, has_charsmap)
        if names.is_sentencepiece(file)
        else probes.word_file(file, pieces, style)
        for file in files
    }


def _sentencepiece(switches: Files, has_charsmap: bool) -> bytes:
    model = sentencepiece_model_pb2.ModelProto()
    types = {OWN_UNKNOWN_PIECE: 2, PIECES_BY_TYPE["control"]: 3, PIECES_BY_TYPE["user_defined"]: 4}
    for piece in _PIECES:
        score = -1 if piece == BEST_MERGE else -3 if piece in _ORDINARY else 0  # as a trainer gives them
        model.pieces.add(piece=piece, score=score, type=types.get(piece, 1))
    if switches.get("byte_fallback"):
        model.trainer_spec.byte_fallback = True
        for byte in range(256):
            model.pieces.add(piece=f"<0x{byte:02X}>", type=6)
    model.trainer_spec.model_type = 2 if switches.get("is_bpe") else 1
    model.trainer_spec.unk_id, model.trainer_spec.unk_piece = OWN_UNKNOWN_ID, OWN_UNKNOWN_PIECE
    model.normalizer_spec.add_dummy_prefix = switches.get("add_dummy_prefix", True)
    model.normalizer_spec.remove_extra_whitespaces = switches.get("remove_extra_whitespaces", True)
    model.normalizer_spec.precompiled_charsmap = charsmap() if has_charsmap else b""
    return bytes(model.SerializeToString())
