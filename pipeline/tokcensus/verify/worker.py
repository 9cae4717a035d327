"""Runs in a transformers environment, without tokcensus: answers questions on folders in JSON lines."""

import contextlib
import json
import os
import re
import socket
import sys
from typing import Any, NoReturn
from unittest import mock

PROBES = (
    "The quick brown fox jumps over 13 lazy dogs.",
    "  two  spaces,\ta tab and\na new line ",
    "Café naïve Straße ﬁn Ａ①",
    "東京 สวัสดี Привет مرحبا 🙂",
    "Fill <extra_id_0> in<extra_id_1>, then stop.</s>",
    "<s_total>12.50</s_total><sep/>",
)
_SENTINEL = re.compile(r"▁?<extra_id_\d+>")
_PACKAGE = re.compile(r"(?:No module named|install(?! them)|requires the) [`'\"]?([\w-]+)|(\w+) is required")
_LARGEST_PROBE = 1000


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


def probe(transformers: Any, folder: str) -> dict[str, Any]:
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        added = tokenizer.get_added_vocab()
        # Canine numbers all of Unicode, which takes a second to list.
        is_large = tokenizer.vocab_size > _LARGEST_PROBE
        vocabulary = {} if is_large else tokenizer.get_vocab()
    except BaseException as error:
        return {"package": _missing_package(error)}
    ordinary = [token_id for token, token_id in vocabulary.items() if token not in added]
    if hasattr(tokenizer, "backend_tokenizer"):
        base = tokenizer.backend_tokenizer.get_vocab(with_added_tokens=False)
    else:
        last_id = max(ordinary, default=-1)
        base = {token: token_id for token, token_id in vocabulary.items() if token_id <= last_id}
    return {
        "loaded_class": type(tokenizer).__name__,
        "ordinary_tokens": tokenizer.vocab_size if is_large else len(ordinary),
        "base": sorted(base, key=base.get) if sorted(base.values()) == list(range(len(base))) else [],
        "added": added,
        "named": {
            key: token for key, token in tokenizer.special_tokens_map.items() if isinstance(token, str)
        },
    }


def choice(transformers: Any, folder: str) -> dict[str, Any]:
    unloaded = classmethod(lambda picked, *_, **__: picked)
    try:
        with mock.patch.object(transformers.PreTrainedTokenizerBase, "from_pretrained", unloaded):
            picked = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        return {"name": picked.__name__, "files": list(picked.vocab_files_names.values())}
    except BaseException as error:
        return {"package": _missing_package(error)}


def config(transformers: Any, folder: str) -> dict[str, Any]:
    try:
        transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
    except BaseException:
        return {"is_read": False}
    return {"is_read": True}


def registry(transformers: Any, _: str) -> dict[str, Any]:
    auto = transformers.models.auto
    registered = auto.tokenization_auto.TOKENIZER_MAPPING_NAMES
    class_names = {name for name in dir(transformers) if re.search(r"Tokenizer(Fast|sBackend)?$", name)}
    for entry in registered.values():
        class_names.update(filter(None, entry if isinstance(entry, tuple) else [entry]))
    class_names -= {"AutoTokenizer"}
    generic = transformers.PreTrainedTokenizerFast
    return {
        "class_names": sorted(
            {name.removesuffix("Fast") + end for name in class_names for end in ("", "Fast")}
        ),
        "model_types": sorted({*auto.configuration_auto.CONFIG_MAPPING_NAMES, *registered}),
        "method_names": [
            name for name in dir(generic) if name[0] != "_" and callable(getattr(generic, name))
        ],
    }


def _missing_package(error: BaseException) -> str | None:
    if not isinstance(error, ImportError):
        return None
    named = _PACKAGE.search(str(error))
    return named[1] or named[2] if named else "a package"


def _encoded(tokenizer: Any, text: str) -> Any:
    try:
        return tokenizer.encode(text)
    except BaseException as error:
        return type(error).__name__


def _described(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:300].encode("utf-8", "replace").decode()


def _refuse_network(*_: object, **__: object) -> NoReturn:
    raise OSError("the network is off during verification")


def main() -> None:
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # whatever a library prints must not mix with the replies
    socket.socket.connect = _refuse_network  # type: ignore[method-assign]
    with contextlib.suppress(ImportError, ValueError, OSError):  # Windows and macOS have no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (int(sys.argv[1]), int(sys.argv[1])))
    try:
        import transformers

        transformers.AutoTokenizer  # noqa: B018 - the import is lazy
    except BaseException as error:
        replies.write(json.dumps({"error": _described(error)}) + "\n")
        return
    replies.write("{}\n")
    answers = {"load": examine, "probe": probe, "choice": choice, "config": config, "registry": registry}
    for line in sys.stdin:
        question, folder = line.split()
        replies.write(json.dumps(answers[question](transformers, folder)) + "\n")


if __name__ == "__main__":
    main()
