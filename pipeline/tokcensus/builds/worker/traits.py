"""Reports what a tokenizer's class supplies besides ids, whether its processor loads, and what it saves."""

from __future__ import annotations

import inspect
import os
from pathlib import Path
from typing import Any

_NAMED = tuple(f"{name}_token" for name in ("bos", "eos", "unk", "sep", "pad", "cls", "mask"))
_SETTINGS = (
    "model_input_names",
    "padding_side",
    "truncation_side",
    "clean_up_tokenization_spaces",
    "split_special_tokens",
)
_FLAGS = ("lstrip", "normalized", "rstrip", "single_word", "special")
# transformers treats any longer model_max_length as "no limit".
_NO_LIMIT = 1e20
HELD: dict[str, Any] = globals().get("HELD", {})  # main.py gives all its scripts the same one


def traits(_: Any, form: str) -> dict[str, Any]:
    tokenizer = HELD[form]
    named = {key: tokenizer.special_tokens_map.get(key) for key in _NAMED}
    length = tokenizer.model_max_length
    is_limit = isinstance(length, (int, float)) and length < _NO_LIMIT
    settings = {key: getattr(tokenizer, key, False) for key in _SETTINGS}
    return {
        "settings": settings | {"model_max_length": length if is_limit else None},
        "named": {key: token and str(token) for key, token in named.items()},
        "special": list(map(str, tokenizer.all_special_tokens)),
        "added": _added_tokens(tokenizer),
        "target_ids": _target_ids(tokenizer),
        "prompt_ids": getattr(tokenizer, "prefix_tokens", None) if hasattr(tokenizer, "task") else None,
        **_framing(tokenizer),
        "switches": _switches(tokenizer),
        "is_python": not tokenizer.is_fast,
        "own_methods": _own_methods(type(tokenizer)),
        "chat_templates": _chat_templates(getattr(tokenizer, "chat_template", None)),
    }


def python_model(_: Any, form: str) -> dict[str, Any]:
    """For a class that is written in Python: the score of each piece, or the rank of each merge."""
    ranks: dict[str, float] = {}
    for name, held in sorted(vars(HELD[form]).items()):
        if type(held).__name__ == "SentencePieceProcessor" and name != "current_spm":
            ranks |= {f"{name} {held.id_to_piece(i)}": held.get_score(i) for i in range(len(held))}
        elif name == "bpe_ranks" and isinstance(held, dict):
            ranks |= {_storable(f"{name} {' '.join(merge)}"): rank for merge, rank in held.items()}
    return {"ranks": ranks}


def processor(transformers: Any, folder: str, name: str, subfolder: str = "") -> dict[str, Any]:
    home = Path.cwd()
    os.chdir(folder)
    try:
        options = {"subfolder": subfolder} if subfolder else {}
        loaded = transformers.AutoProcessor.from_pretrained(name, trust_remote_code=False, **options)
        # With no processor to give, it gives a tokenizer or an image processor.
        return {"name": type(loaded).__name__ if hasattr(loaded, "tokenizer") else None}
    except BaseException:
        return {"name": None}
    finally:
        os.chdir(home)


def save(_: Any, form: str, folder: str, out: str) -> dict[str, Any]:
    """Runs in the load's `folder`, since a class may copy its vocabulary from the path that it was given."""
    home, dropout = Path.cwd(), HELD[f"dropout of {form}"]
    os.chdir(folder)
    try:
        if dropout:
            HELD[form].backend_tokenizer.model.dropout = dropout
        HELD[form].save_pretrained(str(home / out))
    except BaseException as error:
        return {"error": " ".join(f"{type(error).__name__}: {error}".split())[:300]}
    finally:
        os.chdir(home)
        if dropout:
            HELD[form].backend_tokenizer.model.dropout = None
    return {}


def _chat_templates(template: Any) -> dict[str, str]:
    named = template if isinstance(template, dict) else {"default": template} if template else {}
    return {_storable(name): _storable(text) for name, text in named.items()}


def _storable(value: object) -> str:
    return str(value).encode("utf-8", "replace").decode()


def _added_tokens(tokenizer: Any) -> dict[int, dict[str, Any]]:
    """As an added_tokens_decoder lists them. Releases before 4.34 keep no flags."""
    special = set(tokenizer.all_special_tokens)
    tokens = getattr(tokenizer, "added_tokens_decoder", None) or {
        token_id: token for token, token_id in tokenizer.get_added_vocab().items()
    }

    def entry(token: Any) -> dict[str, Any]:
        defaults = {"special": str(token) in special, "normalized": str(token) not in special}
        flags = {} if isinstance(token, str) else {flag: getattr(token, flag) for flag in _FLAGS}
        return {"content": str(token)} | dict.fromkeys(_FLAGS, False) | (flags or defaults)

    return {token_id: entry(token) for token_id, token in sorted(tokens.items())}


def _target_ids(tokenizer: Any) -> list[int] | None:
    """A translation class frames its labels otherwise than its input. None for any other."""
    try:
        ids = tokenizer(text_target="fox")["input_ids"]
        return None if ids == tokenizer("fox")["input_ids"] else list(ids)
    except Exception:
        return None


def _framing(tokenizer: Any) -> dict[str, Any]:
    try:
        frame = list(map(str, tokenizer.convert_ids_to_tokens(tokenizer("")["input_ids"])))
    except Exception:
        return {}
    try:
        types = tokenizer("a fox", "the dog").get("token_type_ids")
    except Exception:
        types = None
    return {"frame": frame, "has_pair_types": len(frame) > 1 and any(types or ())}


def _switches(tokenizer: Any) -> list[str]:
    """The class's own arguments that are true or false, by their default, annotation or value."""
    return sorted(
        {
            name
            for base in _own_classes(type(tokenizer))
            for name, parameter in inspect.signature(base).parameters.items()
            if name not in _SETTINGS
            and (
                "bool" in str(parameter.annotation)
                or bool in (type(parameter.default), type(vars(tokenizer).get(name)))
            )
        }
    )


def _own_classes(tokenizer_class: type) -> list[type]:
    return [base for base in tokenizer_class.__mro__ if base.__module__.startswith("transformers.models.")]


def _own_methods(tokenizer_class: type) -> list[str]:
    own = _own_classes(tokenizer_class)
    names = {name for base in own for name, member in vars(base).items() if inspect.isfunction(member)}
    return sorted(name for name in names - {"save_vocabulary"} if not name.startswith("_"))


ANSWERS = {"traits": traits, "python_model": python_model, "processor": processor, "save": save}
