"""Records what a release takes for the fields of the config files."""

import asyncio
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from tokcensus.builds.environments import Build
from tokcensus.builds.workers import Limits, Worker
from tokcensus.errors import TokcensusError
from tokcensus.profiles.fields import ConfigClass, Fields


def record_fields(build: Build, class_names: Iterable[str], model_types: Iterable[str]) -> Fields:
    async def run(scratch: Path) -> Fields:
        worker = Worker(build, scratch, Limits())
        try:
            return await _record(worker, sorted(class_names), ["", *model_types])
        finally:
            await worker.stop()

    with tempfile.TemporaryDirectory(prefix="tokcensus-") as scratch:
        return asyncio.run(run(Path(scratch)))


async def _record(worker: Worker, class_names: list[str], model_types: list[str]) -> Fields:
    by_type: dict[str, str] = {}
    classes: dict[str, msgspec.Raw] = {}
    for model_type in model_types:
        reply = await _ask(worker, "config_class", model_type=model_type)
        if any(found["kinds"] for found in reply["classes"].values()):
            by_type[model_type] = reply["name"]
            classes |= {name: _packed(**found) for name, found in reply["classes"].items()}
    return Fields(await _ask(worker, "default_lists", names=class_names), by_type, classes)


async def _ask(worker: Worker, question: str, **arguments: object) -> dict[str, Any]:
    reply = await worker.ask(question, "", **arguments)
    if "outcome" in reply:
        raise TokcensusError(f"a probe was cut off: {reply['error']}")
    return reply


def _packed(kinds: dict[str, list[str]], parts: dict[str, str | None]) -> msgspec.Raw:
    keys = defaultdict(list)
    for key, accepted in sorted(kinds.items()):
        keys[" ".join(accepted)].append(key)
    packed = ConfigClass({accepted: " ".join(held) for accepted, held in keys.items()}, parts)
    return msgspec.Raw(msgspec.json.encode(packed, order="sorted"))
