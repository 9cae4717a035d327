"""Answers the questions from which a release profile is made."""

import inspect
import json
import re
from typing import Any
from unittest import mock

_PACKAGE = re.compile(
    r"(?:No module named|install(?! them| or )|requires the) [`'\"]?([\w-]+)|(\w+) is required"
)
_LARGEST_PROBE = 1000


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
    backend = getattr(tokenizer, "backend_tokenizer", None)
    if backend is not None:
        base = backend.get_vocab(with_added_tokens=False)
    else:
        last_id = max(ordinary, default=-1)
        base = {token: token_id for token, token_id in vocabulary.items() if token_id <= last_id}
    return {
        "loaded_class": type(tokenizer).__name__,
        "ordinary_tokens": tokenizer.vocab_size if is_large else len(ordinary),
        "base": sorted(base, key=base.get) if sorted(base.values()) == list(range(len(base))) else [],
        "added": added,
        "pipeline": None if backend is None else _pipeline(backend),
        "named": {
            key: token for key, token in tokenizer.special_tokens_map.items() if isinstance(token, str)
        },
    }


def _pipeline(backend: Any) -> dict[str, Any]:
    """As tokenizer.json would hold it, less the vocabulary."""
    saved = json.loads(backend.to_str())
    parts = {name: saved[name] for name in ("normalizer", "pre_tokenizer", "post_processor")}
    return parts | {"byte_fallback": bool(saved["model"].get("byte_fallback"))}


def choice(transformers: Any, folder: str) -> dict[str, Any]:
    unloaded = classmethod(lambda picked, *_, **__: picked)
    try:
        with mock.patch.object(transformers.PreTrainedTokenizerBase, "from_pretrained", unloaded):
            picked = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        parameters = inspect.signature(picked.__init__).parameters
        listed = getattr(parameters.get("additional_special_tokens"), "default", None)
        return {
            "name": picked.__name__,
            "files": list(picked.vocab_files_names.values()),
            "default_special_tokens": listed if isinstance(listed, list) else [],
            "takes_src_lang": "src_lang" in parameters,
        }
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
        "generic_names": list(getattr(auto.tokenization_auto, "MODEL_IDS_TO_TOKENIZERS_BACKEND", [])),
        "method_names": [
            name for name in dir(generic) if name[0] != "_" and callable(getattr(generic, name))
        ],
    }


def _missing_package(error: BaseException) -> str | None:
    if not isinstance(error, ImportError):
        return None
    named = _PACKAGE.search(str(error))
    return named[1] or named[2] if named else "a package"


ANSWERS = {"probe": probe, "choice": choice, "config": config, "registry": registry}
