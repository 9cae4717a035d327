"""Puts a probe folder before a real release and returns what it made of it."""

import shutil
from pathlib import Path
from typing import Any

import msgspec

from tokcensus.builds.workers import Worker
from tokcensus.demo.builders import Files, encode
from tokcensus.errors import TokcensusError
from tokcensus.files.names import MODEL_CONFIG
from tokcensus.profiles.profile import STUB_TOKENS, Outcome


class Seen(msgspec.Struct):
    loaded_class: str | None = None
    # Set if the load failed for want of this package.
    package: str | None = None
    ordinary_tokens: int = 0
    # In order of id; empty for a vocabulary too large to be a probe's.
    base: list[str] = []
    added: dict[str, int] = {}
    named: dict[str, str] = {}

    @property
    def outcome(self) -> Outcome:
        if self.loaded_class is None:
            return "fails"
        return "works" if self.ordinary_tokens > STUB_TOKENS else "stub"


class Built(msgspec.Struct):
    """The pipeline of a loaded probe. A pure-Python class has no model, and gives `python_ids` instead."""

    loaded_class: str
    # The parameters of its constructor, and those of them that are on or off.
    settings: list[str]
    switches: list[str]
    # The tokens of a one-word text, with TEXT for the word.
    frame: list[str | None] | None
    # The flags that are on, for each added token.
    flags: dict[str, list[str]]
    normalizer: Any = None
    pre_tokenizer: Any = None
    model: dict[str, Any] | None = None
    unknown_piece: str | None = None
    first_merge: str = ""
    python_ids: list[Any] = []


class Registry(msgspec.Struct):
    class_names: list[str]
    model_types: list[str]
    method_names: list[str]
    generic_names: list[str]


class PickedClass(msgspec.Struct):
    name: str | None = None
    package: str | None = None
    files: list[str] = []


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

    async def load(self, files: Files) -> Seen:
        return msgspec.convert(await self._ask("probe", files), Seen)

    async def build(self, files: Files, texts: list[str]) -> Built | None:
        reply = await self._ask("pipeline", files, texts=texts)
        return msgspec.convert(reply, Built) if isinstance(reply, dict) and "settings" in reply else None

    async def _ask(self, question: str, files: Files, **arguments: object) -> object:
        # Always the same name, since version 4 guesses a model type from the path.
        folder = self._scratch / "0"
        folder.mkdir()
        try:
            for name, data in encode(files).items():
                (folder / name).write_bytes(data)
            reply = await self._worker.ask(question, folder.name, **arguments)
        finally:
            shutil.rmtree(folder)
        if reply.get("outcome") in ("timeout", "memory"):  # that says nothing about the release
            raise TokcensusError(f"a probe was cut off: {reply['error']}")
        return reply
