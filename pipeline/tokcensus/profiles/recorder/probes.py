"""The small folders, called probes, that are loaded to record a profile."""

import string
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from sentencepiece.sentencepiece_model_pb2 import ModelProto

from tokcensus.demo.builders import Files, sentencepiece, sentinels, template, token_object
from tokcensus.files import names
from tokcensus.profiles.profile import SENTENCEPIECE_KINDS, Fault

GARBAGE = b"\xff\xfe\x00 no format reads this"
TAG = "<probe>"
# Each of these makes some class build from its own files although there is a tokenizer.json.
JSON_OVERRIDES: Files = {"add_prefix_space": True, "from_slow": True, "tokenizer_file": None}
STEP_SETTINGS = ("add_prefix_space", "do_lower_case", "keep_accents", "legacy", "strip_accents")
PACKAGE_SETTINGS = {"word_tokenizer_type": ("mecab", "sudachi", "jumanpp")}
# The parts without which the config of a composite model is refused.
MODEL_PARTS: Files = {
    **{part: {"model_type": "canine"} for part in ("encoder", "question_encoder", "generator")},
    **{part: {"model_type": "bert"} for part in ("decoder", "text_config")},
    "text_encoder": {"model_type": "t5"},
    "audio_encoder": {"model_type": "encodec"},
    "vision_config": {"model_type": "vit"},
}

_SPECIAL_TOKENS = [
    *("<s>", "</s>", "<unk>", "<pad>", "<mask>", "<cls>", "<sep>", "[PAD]", "[UNK]", "[MASK]", "[MASK2]"),
    *("<|endoftext|>", "<|startoftext|>", "<|startoftranscript|>"),
]
_MERGES = ["a b", "c d", "e f"]
_METASPACE = {"type": "Metaspace", "replacement": "▁", "add_prefix_space": True, "prepend_scheme": "always"}
_BERT_NORMALIZER = {
    "type": "BertNormalizer",
    "clean_text": True,
    "handle_chinese_chars": True,
    "lowercase": True,
}
_BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}


class Style(NamedTuple):
    """One way to write the vocabulary files. A class is probed in the first style that suits it."""

    sentencepiece_head: tuple[str, ...] = ("<unk>", "<s>", "</s>")
    # As fairseq writes a word list, with a count after each word.
    has_counts: bool = False


STYLES = (Style(), Style(has_counts=True), Style(("<pad>", "</s>", "<unk>")))


def pieces_of(file: str, style: Style = STYLES[0]) -> tuple[list[str], list[str]]:
    """A file's special tokens, and its ordinary pieces. The last piece names the file."""
    head = style.sentencepiece_head if names.is_sentencepiece(file) else _SPECIAL_TOKENS
    return list(head), ["[CLS]", "[SEP]", "▁", *string.ascii_lowercase, "ab", "cd", "ef", f"from-{file}"]


def own_files(files: Iterable[str], style: Style, kind: str = "unigram") -> Files:
    return {file: _own_file(file, style, kind) for file in files}


def _own_file(file: str, style: Style, kind: str) -> object:
    pieces = [*chain(*pieces_of(file, style))]
    if names.is_sentencepiece(file):
        return sentencepiece(pieces, SENTENCEPIECE_KINDS.index(kind) + 1)
    if file.endswith(".json"):
        return {piece: number for number, piece in enumerate(pieces)}
    if file == names.MERGES or file.endswith(".codes"):
        return _lines("#version: 0.2", *_MERGES)
    return _lines(*(f"{piece} 1" if style.has_counts else piece for piece in pieces))


def tokenizer_json(kind: str, *, is_byte_level: bool = False) -> Files:
    pieces = [*chain(*pieces_of(names.TOKENIZER_JSON))]
    table: Files = {"vocab": {piece: number for number, piece in enumerate(pieces)}, "unk_token": "<unk>"}
    models: dict[str, Files] = {
        "Unigram": {"vocab": [[piece, 0.0] for piece in pieces], "unk_id": 2},
        "BPE": table | {"merges": _MERGES},
        "WordPiece": table | {"continuing_subword_prefix": "##", "max_input_chars_per_word": 100},
        "WordLevel": table,
    }
    # BERT's and CLIP's classes look into these steps, so each kind has the ones that it has in the wild.
    normalizer = _BERT_NORMALIZER if kind == "WordPiece" else {"type": "NFC"}
    steps = _BYTE_LEVEL if is_byte_level else _METASPACE
    document = {
        "version": "1.0",
        "truncation": None,
        "padding": None,
        "added_tokens": [{"id": len(pieces), **token_object(TAG, False)}],
        "normalizer": normalizer,
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [steps]},
        "post_processor": None,
        "decoder": steps,
        "model": {"type": kind} | models[kind],
    }
    return {names.TOKENIZER_JSON: document}


def with_parts(files: Files, **parts: object) -> Files:
    return files | {names.TOKENIZER_JSON: files[names.TOKENIZER_JSON] | parts}


def odd_parts() -> Files:
    """Steps that no class builds, so they can only come from tokenizer.json."""
    digits = {"type": "Digits", "individual_digits": True}
    return {
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [digits, digits]},
        "post_processor": template([*chain(*pieces_of(names.TOKENIZER_JSON))], "a $A b b"),
    }


def step_options(is_on: bool) -> dict[str, Files]:
    """Steps with an option that tokenizer_config.json has too, turned on or off."""
    return {
        "normalizer": _BERT_NORMALIZER | {"lowercase": is_on},
        "pre_tokenizer": _BYTE_LEVEL | {"add_prefix_space": is_on},
    }


def with_byte_fallback(files: Files, is_on: bool) -> Files:
    if names.TOKENIZER_JSON in files:
        return with_parts(files, model=files[names.TOKENIZER_JSON]["model"] | {"byte_fallback": is_on})
    models = {name: ModelProto.FromString(files[name]) for name in filter(names.is_sentencepiece, files)}
    for model in models.values() if is_on else ():
        model.trainer_spec.byte_fallback = True
        for byte in range(256):
            model.pieces.add(piece=f"<0x{byte:02X}>", type=model.SentencePiece.BYTE)
    return files | {name: model.SerializeToString() for name, model in models.items()}


def with_settings(files: Files, **settings: object) -> Files:
    return files | {names.TOKENIZER_CONFIG: files.get(names.TOKENIZER_CONFIG, {}) | settings}


def faulty_folders(sound: Files) -> dict[Fault, Files]:
    """The sound folder with each fault that its files can have."""

    def with_map(listed: list[object], **settings: object) -> Files:
        token_map = {names.SPECIAL_TOKENS_MAP: {"additional_special_tokens": listed}}
        return with_settings(sound, **settings) | token_map

    as_object = {key: value for key, value in token_object(TAG, True).items() if key != "special"}
    folders: dict[Fault, Files] = {
        "extra_special_list": with_settings(sound, extra_special_tokens=[TAG], extra_ids=0),
        "extra_special_null": with_settings(sound, extra_special_tokens=None),
        "extra_special_text": with_settings(sound, extra_special_tokens=TAG),
        "map_objects": with_map([as_object], extra_ids=0),
        "untyped_list_entry": with_settings(sound, additional_special_tokens=[as_object], extra_ids=0),
        "method_as_key": with_settings(sound, add_special_tokens=True),
        "bad_model_config": sound | {names.MODEL_CONFIG: b"{"},
        "stale_tokenizer_file": with_settings(sound, tokenizer_file="/gone/tokenizer.json"),
        "stale_vocabulary_path": with_settings(sound, vocab_file="/gone/vocabulary"),
        "null_prefix_space": with_settings(sound, add_prefix_space=None),
        "text_extra_ids": with_settings(sound, extra_ids="2"),
        "miscounted_sentinels": with_map([*sentinels(2)], extra_ids=3),
        "no_sentinels_listed": with_map([TAG], extra_ids=2),
    }
    if names.TOKENIZER_JSON in sound:
        new_metaspace = {key: value for key, value in _METASPACE.items() if key != "add_prefix_space"}
        model = tokenizer_json("BPE")[names.TOKENIZER_JSON]["model"]
        folders |= {
            "new_metaspace": with_parts(sound, decoder=new_metaspace),
            "no_normalizer": with_parts(sound, normalizer=None),
            "no_pre_tokenizer": with_parts(sound, pre_tokenizer=None),
            "single_pre_tokenizer": with_parts(sound, pre_tokenizer=_METASPACE),
            "paired_merges": with_parts(
                sound, model=model | {"merges": [merge.split() for merge in _MERGES]}
            ),
        }
    elif names.MERGES in sound:
        folders |= {
            "bad_first_merge": sound | {names.MERGES: _lines("a b c", *_MERGES)},
            "bad_merge": sound | {names.MERGES: _lines("#version: 0.2", "a b c", *_MERGES)},
            "bad_last_merge": sound | {names.MERGES: _lines("#version: 0.2", *_MERGES) + b"a"},
            "unknown_merge": sound | {names.MERGES: _lines("#version: 0.2", "x y", *_MERGES)},
        }
    return folders


def _lines(*lines: str) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
