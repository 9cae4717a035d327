"""Answers what can make one repo load unlike others with the same tokenizer files: its name or its config."""

from __future__ import annotations

import importlib
import json
from pathlib import Path
from typing import Any


def quirks(transformers: Any, folder: str, configs: list[str]) -> dict[str, Any]:
    """The repo names that this build treats specially, and those of these model configs that it refuses."""
    refused = [name for name in configs if _refuses_config(transformers, Path(folder, name))]
    auto = importlib.import_module(transformers.AutoTokenizer.__module__)
    return {"names": list(getattr(auto, "MODEL_IDS_TO_TOKENIZERS_BACKEND", [])), "refused": refused}


def _refuses_config(transformers: Any, folder: Path) -> bool:
    try:
        model_type = json.loads((folder / "config.json").read_bytes()).get("model_type")
        # AutoTokenizer gets past an unknown model type, by reading the file with the base class.
        is_known = model_type in transformers.CONFIG_MAPPING
        reader = transformers.AutoConfig if is_known else transformers.PretrainedConfig
        reader.from_pretrained(str(folder), trust_remote_code=False)
    except Exception:
        return True
    return False


ANSWERS = {"quirks": quirks}
