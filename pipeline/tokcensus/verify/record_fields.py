"""Records what a release does with single fields of the files."""

import asyncio
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from tokcensus.demo.builders import encode, template
from tokcensus.errors import TokcensusError
from tokcensus.files.names import TOKENIZER_JSON
from tokcensus.parse.settings import OLD_LIST
from tokcensus.releases.fields import ConfigClass, Fields
from tokcensus.releases.profile import JSON_KINDS
from tokcensus.verify.environments import Build
from tokcensus.verify.probes import tokenizer_json, with_settings
from tokcensus.verify.sandbox import Limits, Worker

# Parts that no class would build by itself.
_ODD_PARTS = {"post_processor": template(["<s>", "ab"], "ab $A ab"), "decoder": {"type": "Fuse"}}


def record_fields(build: Build, class_names: Iterable[str], model_types: Iterable[str]) -> Fields:
    async def run(scratch: Path) -> Fields:
        worker = Worker(build, scratch, Limits())
        try:
            return await _record(worker, scratch, sorted(class_names), ["", *model_types])
        finally:
            await worker.stop()

    with tempfile.TemporaryDirectory(prefix="tokcensus-") as scratch:
        return asyncio.run(run(Path(scratch)))


async def _record(worker: Worker, scratch: Path, class_names: list[str], model_types: list[str]) -> Fields:
    by_type: dict[str, str] = {}
    classes: dict[str, msgspec.Raw] = {}
    for model_type in model_types:
        reply = await _ask(worker, "config_class", model_type=model_type)
        if any(found["kinds"] for found in reply["classes"].values()):
            by_type[model_type] = reply["name"]
            classes |= {name: _packed(**found) for name, found in reply["classes"].items()}
    folding = await _ask(worker, "setting_defaults", names=class_names, key="do_lower_case")
    lists = await _ask(worker, "setting_defaults", names=class_names, key=OLD_LIST)
    return Fields(
        lower_case_defaults={name: default is True for name, default in folding.items()},
        default_lists={name: tokens for name, tokens in lists.items() if tokens},
        kept_parts={name: kept for name in class_names if (kept := await _kept_parts(worker, scratch, name))},
        model_types=by_type,
        classes=classes,
    )


async def _kept_parts(worker: Worker, scratch: Path, name: str) -> list[str]:
    for kind in JSON_KINDS:
        files = {TOKENIZER_JSON: tokenizer_json(kind)[TOKENIZER_JSON] | _ODD_PARTS}
        files = with_settings(files, tokenizer_class=name, add_bos_token=True, add_eos_token=True)
        for file, data in encode(files).items():
            (scratch / file).write_bytes(data)
        if loaded := await _ask(worker, "loaded_parts"):
            return [part for part, given in _ODD_PARTS.items() if loaded[part] == given]
    return []


async def _ask(worker: Worker, question: str, **arguments: object) -> dict[str, Any]:
    reply = await worker.ask(question, ".", **arguments)
    if "outcome" in reply:
        raise TokcensusError(f"a probe was cut off: {reply['error']}")
    return reply


def _packed(kinds: dict[str, list[str]], parts: dict[str, str | None]) -> msgspec.Raw:
    keys = defaultdict(list)
    for key, accepted in sorted(kinds.items()):
        keys[" ".join(accepted)].append(key)
    packed = ConfigClass({accepted: " ".join(held) for accepted, held in keys.items()}, parts)
    return msgspec.Raw(msgspec.json.encode(packed, order="sorted"))
