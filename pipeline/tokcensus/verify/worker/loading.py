"""Loads a tokenizer and reports what it does."""

import json
import re
from typing import Any

PROBES = (
    "The quick brown fox jumps over 13 lazy dogs.",
    "  two  spaces,\ta tab and\na new line ",
    "Café naïve Straße ﬁn Ａ①",
    "東京 สวัสดี Привет مرحبا 🙂",
    "Fill <extra_id_0> in<extra_id_1>, then stop.</s>",
    "<s_total>12.50</s_total><sep/>",
)
_SENTINEL = re.compile(r"▁?<extra_id_\d+>")


def examine(transformers: Any, folder: str) -> dict[str, Any]:
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        vocabulary = tokenizer.get_vocab()
        added = tokenizer.get_added_vocab()
    except MemoryError:
        return {"outcome": "memory", "error": "it ran past the memory limit"}
    except BaseException as error:  # a panic in the Rust backend is no Exception
        return {"outcome": "fails", "error": _described(error)}
    sentinels = {token: token_id for token, token_id in vocabulary.items() if _SENTINEL.fullmatch(token)}
    tags = {
        token: added[token] for token in added if re.fullmatch(r"</?.+>", token) and token not in sentinels
    }
    # Versions differ in whether core tokens count as added, which is no difference to a model.
    for token in getattr(tokenizer, "special_tokens_map", {}).values():
        if isinstance(token, str):
            tags.pop(token, None)
    return {
        "outcome": "loads",
        "loaded_class": type(tokenizer).__name__,
        "ordinary_tokens": len(vocabulary.keys() - added.keys()),
        "sentinel_ids": json.dumps(sentinels, sort_keys=True),
        "tag_ids": json.dumps(tags, sort_keys=True),
        "encodings": json.dumps({text: _encoded(tokenizer, text) for text in PROBES}),
    }


def _encoded(tokenizer: Any, text: str) -> Any:
    try:
        return tokenizer.encode(text)
    except BaseException as error:
        return type(error).__name__


def _described(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:300].encode("utf-8", "replace").decode()


ANSWERS = {"load": examine}
