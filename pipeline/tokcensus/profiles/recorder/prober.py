"""Loads probe folders under a real release of transformers."""

import shutil
from pathlib import Path
from typing import Any

import msgspec

from tokcensus.builds.workers import Worker
from tokcensus.demo.builders import Files, encode
from tokcensus.errors import TokcensusError
from tokcensus.files.names import MODEL_CONFIG
from tokcensus.profiles.profile import STUB_TOKENS, Outcome


class Pipeline(msgspec.Struct):
    """The steps of a fast tokenizer, as tokenizer.json would hold them."""

    normalizer: Any
    pre_tokenizer: Any
    post_processor: Any
    byte_fallback: bool


class ProbeResult(msgspec.Struct):
    loaded_class: str | None = None
    # Set if the load failed for want of this package.
    package: str | None = None
    ordinary_tokens: int = 0
    # In order of id; empty for a vocabulary too large to be a probe's.
    base: list[str] = []
    added: dict[str, int] = {}
    named: dict[str, str] = {}
    # None for a pure-Python class.
    pipeline: Pipeline | None = None

    @property
    def outcome(self) -> Outcome:
        if self.loaded_class is None:
            return "fails"
        return "works" if self.ordinary_tokens > STUB_TOKENS else "stub"


class Registry(msgspec.Struct):
    class_names: list[str]
    model_types: list[str]
    method_names: list[str]
    generic_names: list[str]


class PickedClass(msgspec.Struct):
    name: str | None = None
    package: str | None = None
    files: list[str] = []
    default_special_tokens: tuple[str, ...] = ()
    takes_src_lang: bool = False


class Prober:
    def __init__(self, worker: Worker, scratch: Path) -> None:
        self._worker, self._scratch = worker, scratch

    async def registry(self) -> Registry:
        return msgspec.convert(await self._ask("registry", {}), Registry)

    async def choice(self, files: Files) -> PickedClass:
        """The class that AutoTokenizer picks, without loading it."""
        return msgspec.convert(await self._ask("choice", files), PickedClass)

    async def reads_config(self, config: Files) -> bool:
        return await self._ask("config", {MODEL_CONFIG: config}) == {"is_read": True}

    async def load(self, files: Files) -> ProbeResult:
        return msgspec.convert(await self._ask("probe", files), ProbeResult)

    async def _ask(self, question: str, files: Files) -> object:
        # Always the same name, since version 4 guesses a model type from the path.
        folder = self._scratch / "0"
        folder.mkdir()
        try:
            for name, data in encode(files).items():
                (folder / name).write_bytes(data)
            reply = await self._worker.ask(question, folder.name)
        finally:
            shutil.rmtree(folder)
        if reply.get("outcome") in ("timeout", "memory"):  # that says nothing about the release
            raise TokcensusError(f"a probe was cut off: {reply['error']}")
        return reply
