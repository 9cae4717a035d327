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
_WORD_ID = 9_999_999
_FLAGS = ("special", "normalized", "lstrip", "rstrip", "single_word")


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


def pipeline(transformers: Any, folder: str, texts: list[str]) -> dict[str, Any]:
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        classes = filter(None, (type(tokenizer), getattr(tokenizer, "slow_tokenizer_class", None)))
        parameters = [p for found in classes for p in inspect.signature(found.__init__).parameters.values()]
        result = {
            "loaded_class": type(tokenizer).__name__,
            "settings": sorted({p.name for p in parameters}),
            "switches": sorted({p.name for p in parameters if _is_switch(p)}),
            "frame": _frame(tokenizer),
            "flags": {
                token.content: [flag for flag in _FLAGS if getattr(token, flag)]
                for token in tokenizer.added_tokens_decoder.values()
            },
        }
        if not hasattr(tokenizer, "backend_tokenizer"):
            return result | {"python_ids": [tokenizer.encode(text) for text in texts]}
        saved = json.loads(tokenizer.backend_tokenizer.to_str())
    except BaseException:
        return {}
    model, pieces = saved["model"], saved["model"].pop("vocab")
    first_merge = "".join((model.pop("merges", None) or [""])[0]).replace(" ", "")
    unknown = model.get("unk_token") if model.get("unk_id") is None else pieces[model["unk_id"]][0]
    parts = {name: saved[name] for name in ("normalizer", "pre_tokenizer", "model")}
    return result | parts | {"unknown_piece": unknown, "first_merge": first_merge}


def _is_switch(parameter: inspect.Parameter) -> bool:
    is_optional = parameter.default is None and (
        "bool" in str(parameter.annotation) or "accents" in parameter.name
    )
    return type(parameter.default) is bool or is_optional


def _frame(tokenizer: Any) -> list[str | None] | None:
    if hasattr(tokenizer, "backend_tokenizer"):
        from tokenizers import Tokenizer, models

        # Around a word of known id, since the probe's own model may make nothing of a text.
        word = Tokenizer(models.WordLevel({"a": _WORD_ID}, "a")).encode("a")
        processor = tokenizer.backend_tokenizer.post_processor
        ids = (processor.process(word) if processor else word).ids
    else:
        ids = tokenizer.build_inputs_with_special_tokens([_WORD_ID])
    return ["$text" if found == _WORD_ID else tokenizer.convert_ids_to_tokens(found) for found in ids]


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


ANSWERS = {"probe": probe, "pipeline": pipeline, "choice": choice, "config": config, "registry": registry}
