"""Loads a tokenizer, holds it, and reports what it does.

A worker holds one tokenizer of each form: `default`, `reference`, `spare` and `slow` from transformers, and
`file`, which is tokenizer.json as the `tokenizers` library reads it.
"""

from __future__ import annotations

import hashlib
import importlib.util
import inspect
import json
import operator
import os
import random
import re
import sys
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from typing import Any
from unittest.mock import patch

_SENTINEL = re.compile(r"▁?<extra_id_\d+>")
_TIKTOKEN_LINE = re.compile(rb"[A-Za-z0-9+/=]+ \d+\r?\n")
_FLAGS = ("special", "normalized", "lstrip", "rstrip", "single_word")
_STEPS = ("normalizer", "pre_tokenizer", "post_processor", "decoder")
_SEQUENCE_KEYS = ("normalizers", "pretokenizers", "processors", "decoders")
_BESIDE_THE_TEXT = frozenset(("boxes", "table", "xpaths"))
_CHAT_DATE = datetime(2024, 7, 26)
_CITY = {"type": "string", "description": "Its name"}
_TOOL = {
    "type": "function",
    "function": {
        "name": "get_weather",
        "description": "Gives the weather in a city.",
        "parameters": {"type": "object", "properties": {"city": _CITY}, "required": ["city"]},
    },
}
_DOCUMENT = {"title": "Foxes", "text": "The fox is in London."}
_OUT_OF_MEMORY = {"outcome": "memory", "error": "it ran past the memory limit"}
HELD: dict[str, Any] = globals().get("HELD", {})  # main.py gives all its scripts the same one


def load(
    transformers: Any,
    folder: str,
    name: str,
    subfolder: str = "",
    form: str = "default",
    class_name: str | None = None,
    arguments: dict[str, Any] | None = None,
) -> dict[str, Any]:
    """`name` lies in `folder`, and is all of the path that transformers gets to see."""
    HELD.pop(form, None)
    HELD.pop("last saved", None)
    home = Path.cwd()
    os.chdir(folder)
    try:
        if form == "file":
            HELD[form] = _read_file(Path(name, subfolder, "tokenizer.json"))
            return _describe_file(HELD[form]) | _library()
        options = ({"subfolder": subfolder} if subfolder else {}) | (arguments or {})
        loader = getattr(transformers, class_name if class_name and form != "slow" else "AutoTokenizer")
        HELD[form] = loader.from_pretrained(
            name, trust_remote_code=False, **options, **({"use_fast": False} if form == "slow" else {})
        )
        # Describing it turns dropout off, and a save must have it back.
        model = getattr(getattr(HELD[form], "backend_tokenizer", None), "model", None)
        HELD[f"dropout of {form}"] = getattr(model, "dropout", None)
        return _describe(HELD[form]) | _library()
    except BaseException as error:  # a panic in the Rust backend is no Exception
        if _lacks_memory(error):
            return _OUT_OF_MEMORY
        obstacle = _obstacle(error, Path(name, subfolder))
        return {"outcome": "unknown" if obstacle else "fails", "error": obstacle or _described(error)}
    finally:
        os.chdir(home)


def call(_: Any, form: str, calls: list[list[Any]]) -> dict[str, Any]:
    results = []
    for kind, *arguments in calls:
        try:
            results.append((_FILE_CALLS if form == "file" else _CALLS)[kind](HELD[form], *arguments))
        except BaseException as error:
            if _lacks_memory(error):
                return _OUT_OF_MEMORY
            results.append({"error": _described(error)})
    return {"results": results}


def vocabulary(_: Any, form: str) -> dict[str, Any]:
    return {"ids": {_storable(token): token_id for token, token_id in HELD[form].get_vocab().items()}}


def save_pipeline(_: Any, form: str, path: str) -> dict[str, Any]:
    try:
        backend = HELD[form] if form == "file" else HELD[form].backend_tokenizer
        backend.save(path, pretty=False)
        HELD["last saved"] = path, backend.model
    except Exception:  # a class written in Python, or with a step that is
        return {"is_saved": False}
    return {"is_saved": True}


def _obstacle(error: BaseException, folder: Path) -> str | None:
    """What stopped the load, if that lies with this environment and not with the tokenizer or the build."""
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, PermissionError):
            return f"the worker's sandbox refused something: {_described(cause)}"
        if "trust_remote_code=True" in str(cause):
            return "it needs code of its own, and remote code is never run"
        is_foreign = isinstance(cause, ImportError) and not (cause.name or "").startswith("transformers")
        # Any file that is no SentencePiece model is tried with tiktoken, even one that is damaged or absent.
        if is_foreign and ("tiktoken" not in str(cause) or _has_tiktoken_file(folder)):
            missing = getattr(cause.__context__, "name", None) or getattr(cause, "name", None)
            how = f"add it with --with {missing}" if missing else "add it with --with"
            return f"it needs a missing package; {how}, or to your own environment ({_described(cause)})"
        cause = cause.__cause__ or cause.__context__
    return None


def _has_tiktoken_file(folder: Path) -> bool:
    return (folder / "tekken.json").exists() or any(
        _TIKTOKEN_LINE.match(path.read_bytes()) for path in folder.glob("*.model")
    )


def _read_file(path: Path) -> Any:
    from tokenizers import Tokenizer

    return _unpadded(Tokenizer.from_file(str(path)))


def _unpadded(tokenizer: Any) -> Any:
    """transformers pads and truncates only when a call asks for it."""
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def _library() -> dict[str, Any]:
    return {"library": getattr(sys.modules.get("tokenizers"), "__version__", None)}


def _describe_file(tokenizer: Any) -> dict[str, Any]:
    return {
        "outcome": "loads",
        "loaded_class": "tokenizer.json",
        "is_random": _stop_sampling(tokenizer),
        "vocabulary_id": _vocabulary_id(tokenizer.get_vocab()),
        "flags": _flags(tokenizer.get_added_tokens_decoder()),
    }


def _describe(tokenizer: Any) -> dict[str, Any]:
    ids, added = tokenizer.get_vocab(), tokenizer.get_added_vocab()
    sentinels = {token: ids[token] for token in ids if "<extra_id_" in token and _SENTINEL.fullmatch(token)}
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
        **_steps(getattr(tokenizer, "backend_tokenizer", None)),
        "ordinary_tokens": len(ids) - sum(token in ids for token in added),
        "sentinel_ids": json.dumps(sentinels, sort_keys=True),
        "tag_ids": json.dumps(tags, sort_keys=True),
        "is_random": _stop_sampling(getattr(tokenizer, "backend_tokenizer", tokenizer)),
        "chat_templates": _template_names(getattr(tokenizer, "chat_template", None)),
        "renders_chat": importlib.util.find_spec("jinja2") is not None,
        "chat_template_id": _digest(getattr(tokenizer, "chat_template", None)),
        "vocabulary_id": _vocabulary_id(ids),
        "flags": _flags(getattr(tokenizer, "added_tokens_decoder", {})),
        "settings": {
            key.lstrip("_"): value
            for key, value in vars(tokenizer).items()
            if value is None or isinstance(value, bool)
        },
    }


def _steps(backend: Any) -> dict[str, Any]:
    def types(step: Any) -> list[str]:
        members = next((step[key] for key in _SEQUENCE_KEYS if key in step), None)
        return [step["type"]] if members is None else [name for member in members for name in types(member)]

    try:
        steps = {part: getattr(backend, part) for part in _STEPS}
        states = {part: json.loads(step.__getstate__()) for part, step in steps.items() if step is not None}
    except Exception:  # a class written in Python, or with a step that is
        return {}
    named = {part: " + ".join(types(state)) for part, state in states.items()}
    return {"pipeline": named | {"model": type(backend.model).__name__}, "steps_id": _digest(states)}


def _template_names(template: Any) -> list[str]:
    if isinstance(template, dict):
        return sorted(map(_storable, template))
    return ["default"] if template else []


def _vocabulary_id(ids: dict[str, int]) -> str:
    """Sorting would take as long as a load. Another Python may hash otherwise, which costs a closer look."""
    # The hashes of the pairs would not do: their sum often stays the same when two tokens swap ids.
    weighted = sum(map(operator.mul, map(hash, ids), map(hash, ids.values())))
    return _digest([len(ids), sum(map(hash, ids)), weighted])


def _flags(added: dict[int, Any]) -> dict[str, list[str]]:
    return {
        _storable(token): [flag for flag in _FLAGS if getattr(token, flag, False)] for token in added.values()
    }


def _stop_sampling(backend: Any) -> bool:
    """Says whether it split texts at random, which would make any two runs differ."""
    if getattr(getattr(backend, "model", None), "dropout", None):
        backend.model.dropout = None
        return True
    if getattr(getattr(backend, "sp_model", None), "_enable_sampling", False):
        backend.sp_model._enable_sampling = False
        return True
    return False


def _encode(tokenizer: Any, *texts: str) -> dict[str, Any]:
    try:
        encoded = tokenizer(*texts)
    except MemoryError:
        raise
    except Exception as error:
        return _encode_past_the_class(tokenizer, *texts) | {"error": _described(error)}
    return _with_tokens(tokenizer, encoded["input_ids"]) | {"types": encoded.get("token_type_ids")}


def _encode_past_the_class(tokenizer: Any, *texts: str) -> dict[str, Any]:
    """Some classes take a text only with its boxes or its table, and their ids can change all the same."""
    if _BESIDE_THE_TEXT.isdisjoint(inspect.signature(tokenizer.__call__).parameters):
        return {}
    try:
        if hasattr(tokenizer, "backend_tokenizer"):
            return _encode_file(_unpadded(tokenizer.backend_tokenizer), *texts)
        tokens = [token for text in texts for token in tokenizer.tokenize(text)]
        return _with_tokens(tokenizer, tokenizer.convert_tokens_to_ids(tokens))
    except Exception:
        return {}


def _decode(tokenizer: Any, ids: list[int], skips_special: bool, is_bare: bool) -> dict[str, Any]:
    options = {"clean_up_tokenization_spaces": False} if is_bare else {}
    with ExitStack() as stack:
        if skips_special and not getattr(tokenizer, "is_fast", True):
            # 5.0 to 5.7 work this list out again for each id, which takes ByT5 a second for one sentence.
            stack.enter_context(patch.object(type(tokenizer), "all_special_ids", tokenizer.all_special_ids))
        return {"text": _storable(tokenizer.decode(ids, skip_special_tokens=skips_special, **options))}


def _named(tokenizer: Any, key: str) -> dict[str, Any]:
    token_id = getattr(tokenizer, f"{key}_id", None)
    return {"ids": [], "tokens": []} if token_id is None else _with_tokens(tokenizer, [token_id])


def _chat(tokenizer: Any, messages: list[dict[str, str]], template: str) -> dict[str, Any]:
    # The other templates are for tools or documents, and many raise an error without them.
    named = {"chat_template": template, "tools": [_TOOL], "documents": [_DOCUMENT]}

    def apply(**options: bool) -> Any:
        random.seed(0)  # a template may pick at random, or print the date
        return tokenizer.apply_chat_template(
            messages,
            add_generation_prompt=True,
            strftime_now=_CHAT_DATE.strftime,
            **options,
            **({} if template == "default" else named),
        )

    encoded = apply(tokenize=True)
    ids = encoded if isinstance(encoded, list) else encoded["input_ids"]
    return _with_tokens(tokenizer, ids) | {"text": _storable(apply(tokenize=False))}


def _with_tokens(tokenizer: Any, ids: list[int | None]) -> dict[str, Any]:
    known = iter(tokenizer.convert_ids_to_tokens([token_id for token_id in ids if token_id is not None]))
    tokens = (None if token_id is None else next(known) for token_id in ids)
    return {"ids": ids, "tokens": list(map(_storable, tokens))}


def _encode_file(tokenizer: Any, *texts: str) -> dict[str, Any]:
    ids = tokenizer.encode(*texts).ids
    return {"ids": ids, "tokens": [str(tokenizer.id_to_token(token_id)) for token_id in ids]}


def _decode_file(tokenizer: Any, ids: list[int], skips_special: bool, _: bool) -> dict[str, Any]:
    return {"text": tokenizer.decode(ids, skip_special_tokens=skips_special)}


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:24]


def _storable(value: object) -> str:
    text = str(value)
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def _lacks_memory(error: BaseException | None) -> bool:
    """transformers wraps the error in its own, and the libraries below it give only its words."""
    if error is None:
        return False
    is_named = re.search(r"out of memory|bad_alloc|Cannot allocate memory", str(error)) is not None
    return isinstance(error, MemoryError) or is_named or _lacks_memory(error.__context__)


def _described(error: BaseException) -> str:
    return _storable(" ".join(f"{type(error).__name__}: {error}".split())[:300])


_CALLS: dict[str, Any] = {
    "encode": _encode,
    "decode": _decode,
    "named": _named,
    "chat": _chat,
}
_FILE_CALLS: dict[str, Any] = {"encode": _encode_file, "decode": _decode_file}
ANSWERS = {
    "load": load,
    "call": call,
    "vocabulary": vocabulary,
    "save_pipeline": save_pipeline,
}
