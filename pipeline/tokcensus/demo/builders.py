"""Builds tokenizer folders as each era of transformers saves them. transformers can load them."""

import functools
import json
import string
from collections.abc import Sequence
from typing import Any, Literal

from sentencepiece import sentencepiece_model_pb2

from tokcensus.files import names
from tokcensus.parse.values import sentinel_name

# old: before 4.34. mid: 4.34 to 4.57. new: version 5.
Era = Literal["old", "mid", "new"]
Files = dict[str, Any]

UNSET_MAX_LENGTH = int(1e30)
_T5_CORE = ["<pad>", "</s>", "<unk>"]
_DONUT_CORE = ["<s>", "<pad>", "</s>", "<unk>"]
METASPACE = {"type": "Metaspace", "replacement": "▁", "add_prefix_space": True, "prepend_scheme": "always"}


def words(count: int = 40, stem: str = "w") -> list[str]:
    return ["▁", *string.ascii_lowercase, *(f"▁{stem}{number}" for number in range(count - 27))]


def sentinels(count: int) -> list[str]:
    return [sentinel_name(number) for number in range(count)]


def pairs(*fields: str, prefix: str = "s_", closer_first: bool = False) -> list[str]:
    step = -1 if closer_first else 1
    return [tag for field in fields for tag in (f"<{prefix}{field}>", f"</{prefix}{field}>")[::step]]


def encode(files: Files) -> dict[str, bytes]:
    return {
        name: value if isinstance(value, bytes) else json.dumps(value, indent=2, ensure_ascii=False).encode()
        for name, value in files.items()
    }


def sentencepiece(pieces: Sequence[str], model_type: int = 1) -> bytes:
    return _serialized_model(tuple(pieces), model_type)


@functools.lru_cache(32)
def _serialized_model(pieces: tuple[str, ...], model_type: int) -> bytes:
    model = sentencepiece_model_pb2.ModelProto()
    for piece in pieces:
        kind = 2 if piece == "<unk>" else 3 if piece in _DONUT_CORE else 1
        model.pieces.add(piece=piece, score=0 if kind > 1 else -3, type=kind)
    model.trainer_spec.model_type = model_type
    model.trainer_spec.unk_id = pieces.index("<unk>")
    model.normalizer_spec.name = "identity"
    return bytes(model.SerializeToString())


def token_object(content: str, is_special: bool) -> dict[str, Any]:
    flags = {"lstrip": False, "normalized": not is_special, "rstrip": False, "single_word": False}
    return {"content": content, **flags, "special": is_special}


def template(pieces: Sequence[str], single: str) -> dict[str, Any]:
    """A post-processor that puts these pieces around the text `$A`."""

    def items(sequence: str) -> list[dict[str, Any]]:
        return [
            {"Sequence": {"id": sequence, "type_id": 0}}
            if item == "$A"
            else {"SpecialToken": {"id": item, "type_id": 0}}
            for item in single.split()
        ]

    used = [item for item in single.split() if item != "$A"]
    return {
        "type": "TemplateProcessing",
        "single": items("A"),
        "pair": items("A") + items("B"),
        "special_tokens": {
            item: {"id": item, "ids": [pieces.index(item)], "tokens": [item]} for item in used
        },
    }


def t5(
    era: Era = "mid",
    *,
    count: int = 100,
    block: Sequence[str] | None = None,
    added: Sequence[str] = (),
    vocabulary: Sequence[str] | None = None,
    slow: bool = False,
    model_type: str = "t5",
    **settings: Any,
) -> Files:
    """`block` ends the vocabulary in place of `count` reversed sentinels. `slow` saves no tokenizer.json."""
    plain = [*_T5_CORE, *(vocabulary or words())]
    ending = sentinels(count)[::-1] if block is None else list(block)
    special = [*_T5_CORE, *(piece for piece in ending if not piece.startswith("▁"))]
    config = {"tokenizer_class": "T5Tokenizer", "extra_ids": count, "model_max_length": 512}
    named = {"eos_token": "</s>", "pad_token": "<pad>", "unk_token": "<unk>"}
    files = _save(era, plain + ending, special, added, config | settings, named, sentinels(count), slow)
    if era != "new":
        files[names.SPIECE_MODEL] = sentencepiece(plain + (ending if block is not None and not count else []))
    rows = len(plain) + len(ending) + len(added)
    return files | {names.MODEL_CONFIG: {"model_type": model_type, "vocab_size": rows + 28}}


def byt5() -> Files:
    ids = dict(zip(_T5_CORE, range(3), strict=True)) | {
        token: 259 + n for n, token in enumerate(sentinels(125))
    }
    config = {
        "tokenizer_class": "ByT5Tokenizer",
        "extra_ids": 0,
        "additional_special_tokens": sentinels(125),
        "added_tokens_decoder": {str(token_id): token_object(token, True) for token, token_id in ids.items()},
        "model_max_length": UNSET_MAX_LENGTH,
    }
    return {names.TOKENIZER_CONFIG: config, names.MODEL_CONFIG: {"model_type": "t5", "vocab_size": 384}}


def donut(
    added: Sequence[str] = (),
    era: Era = "mid",
    *,
    start: str | None = None,
    vocabulary: Sequence[str] | None = None,
    are_special: bool = False,
    **settings: Any,
) -> Files:
    pieces = [*_DONUT_CORE, *(vocabulary or words(stem="d")), "<mask>"]
    prompts = ["<s_iitcdip>", "<s_synthdog>"]
    appended = ["<sep/>", *prompts, *added]
    special = [*_DONUT_CORE, "<mask>", *prompts, *(added if are_special else ())]
    config: Files = {"tokenizer_class": "XLMRobertaTokenizer", "processor_class": "DonutProcessor"}
    config |= {"model_max_length": UNSET_MAX_LENGTH} | settings
    named = dict(zip(("bos_token", "pad_token", "eos_token", "unk_token"), _DONUT_CORE, strict=True))
    files = _save(era, pieces, special, appended, config, named | {"mask_token": "<mask>"}, prompts, False)
    starts = {"decoder_start_token_id": (pieces + appended).index(start)} if start else {}
    decoder = {"model_type": "mbart", "vocab_size": len(pieces) + len(appended)}
    model = {
        "model_type": "vision-encoder-decoder",
        "encoder": {"model_type": "donut-swin"},
        "decoder": decoder,
    }
    return files | {names.MODEL_CONFIG: model | starts, names.GENERATION_CONFIG: {"bos_token_id": 0} | starts}


def _save(
    era: Era,
    pieces: list[str],
    special: list[str],
    appended: Sequence[str],
    settings: dict[str, Any],
    named: dict[str, str],
    listed: list[str],
    slow: bool,
) -> Files:
    is_special = set(special)
    ids = {token: token_id for token_id, token in enumerate(pieces) if token in is_special}
    new_ids = {token: len(pieces) + offset for offset, token in enumerate(appended)}
    objects = {
        token_id: token_object(token, token in is_special) for token, token_id in (ids | new_ids).items()
    }
    config: dict[str, Any] = dict(named)
    files: Files = {}
    if era == "new":
        config |= {"backend": "tokenizers", "is_local": False, "extra_special_tokens": listed}
    else:
        config["additional_special_tokens"] = listed
        files[names.SPECIAL_TOKENS_MAP] = named | {"additional_special_tokens": listed}
        if era == "mid":
            config["added_tokens_decoder"] = {str(token_id): token for token_id, token in objects.items()}
        if slow and era == "mid":
            new_ids |= {token: token_id for token, token_id in ids.items() if token not in named.values()}
        if new_ids:
            files[names.ADDED_TOKENS] = dict(sorted(new_ids.items()))
    if not slow:
        files[names.TOKENIZER_JSON] = {
            "version": "1.0",
            "truncation": None,
            "padding": None,
            "added_tokens": [{"id": token_id, **token} for token_id, token in objects.items()],
            "normalizer": None,
            "pre_tokenizer": {
                "type": "Sequence",
                "pretokenizers": [{"type": "WhitespaceSplit"}, dict(METASPACE)],
            },
            "post_processor": template(pieces, "<s> $A </s>" if "bos_token" in named else "$A </s>"),
            "decoder": dict(METASPACE),
            "model": {
                "type": "Unigram",
                "unk_id": pieces.index("<unk>"),
                "vocab": [[piece, 0.0 if piece in is_special else -3.0] for piece in pieces],
                "byte_fallback": False,
            },
        }
    return files | {names.TOKENIZER_CONFIG: config | settings}
