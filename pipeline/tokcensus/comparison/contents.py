"""Loads one tokenizer under one build, and reads what it holds: tokens, steps, templates and settings."""

import hashlib
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import msgspec

from tokcensus.builds.environments import Build
from tokcensus.builds.load_folder import LoadFolder, lay_out, load_folder_of
from tokcensus.builds.workers import Worker
from tokcensus.comparison.files import stored_files, vocabularies_beside_json
from tokcensus.comparison.folder_loads import CHAT_NOT_COMPARED, FolderLoads
from tokcensus.comparison.loaded import LoadedTokenizer, ask
from tokcensus.comparison.plan import LoadPlan
from tokcensus.comparison.results import why_not_working
from tokcensus.comparison.texts import TextSet
from tokcensus.comparison.traits import Traits, traits_of
from tokcensus.errors import TokcensusError
from tokcensus.parse.steps import PARTS, steps_of
from tokcensus.sources.target import OneTokenizer

MODEL = "model"
_FOLDER_NUMBERS = count(1)


class NotWorkingError(TokcensusError):
    """The load fails or gives a stub. A load that shows nothing either way raises the base class."""


class _Model(msgspec.Struct):
    type: str
    vocab: msgspec.Raw
    merges: list[str | tuple[str, str]] = []


@dataclass
class Contents:
    loaded: LoadedTokenizer
    place: LoadFolder
    texts: TextSet
    traits: Traits
    vocabulary: dict[str, int]
    # By the keys of tokenizer.json. Empty for a class that is written in Python.
    pipeline: dict[str, msgspec.Raw]
    # Why a chat template rendered none of the chats.
    chat_problem: str | None
    files: dict[str, bytes]
    # The scores or merges of a class that is written in Python.
    python_ranks: dict[str, float]

    @cached_property
    def file_vocabularies(self) -> dict[str, dict[str, int]]:
        return vocabularies_beside_json(self.files)

    @cached_property
    def steps(self) -> dict[str, Any]:
        """The model is among them, without its vocabulary and merges."""
        if not self.pipeline:
            return {}
        model = msgspec.json.decode(self.pipeline[MODEL], type=dict[str, msgspec.Raw])
        settings = {
            key: msgspec.json.decode(model[key]) for key in sorted(model.keys() - {"vocab", "merges"})
        }
        saved = {part: msgspec.json.decode(self.pipeline[part]) for part in PARTS} | {MODEL: settings}
        return {part: _as_it_acts(part, step) for part, step in saved.items()}

    @property
    def is_unigram(self) -> bool:
        return bool(self.steps) and self.steps[MODEL]["type"] == "Unigram"

    @cached_property
    def ranking(self) -> list[tuple[str, str]] | None:
        """What settles the splits: a BPE's merges in order, or each piece of a Unigram with its score.

        A score is given in the 32 bits that SentencePiece has, since readers round a longer one differently.
        """
        model = msgspec.json.decode(self.pipeline[MODEL], type=_Model) if self.pipeline else None
        if model and model.type == "BPE":
            return [merge.partition(" ")[::2] if isinstance(merge, str) else merge for merge in model.merges]
        if model and model.type == "Unigram":
            pieces = msgspec.json.decode(model.vocab, type=list[tuple[str, float]])
            return [(piece, struct.pack(">f", min(max(score, -1e38), 1e38)).hex()) for piece, score in pieces]
        return None

    @property
    def special_tokens(self) -> dict[str, str]:
        return {key: token for key, token in self.traits.named.items() if token is not None}

    @property
    def template_hashes(self) -> dict[str, str]:
        templates = sorted(self.traits.chat_templates.items())
        return {name: hashlib.sha256(text.encode()).hexdigest() for name, text in templates}


async def read_contents(
    tokenizer: OneTokenizer, worker: Worker, scratch: Path, user_texts: Sequence[str]
) -> Contents:
    """The tokenizer stays loaded in `worker`, whose folder is `scratch`."""
    where, folder, build = tokenizer.where, tokenizer.folder, worker.build
    number = str(next(_FOLDER_NUMBERS))
    place = load_folder_of(number, where.hub_name, where.subfolder, folder.pipeline_class)

    async def write_files() -> tuple[dict[str, bytes], list[str]]:
        files = stored_files(folder, tokenizer.blobs.get)
        return files, lay_out(scratch, place, files, folder.lookalikes, is_local=bool(where.on_disk))

    loads = FolderLoads(LoadPlan([build], user_texts), place, lambda _: worker, write_files)
    (seen,) = await loads.observe({build.id: build})
    if seen.outcome not in ("loads", "fails", "crash"):
        raise _not_loaded(tokenizer, build, seen.error)
    if not seen.is_tiny and (why := why_not_working(seen.outcome, seen.error, seen.ordinary_tokens)):
        raise NotWorkingError(f"{tokenizer.name} does not work under transformers {build.label}: {why}")
    if seen.error and not seen.error.startswith(CHAT_NOT_COMPARED):
        raise _not_loaded(tokenizer, build, seen.error)

    loaded, saved, pipeline = await loads.working(build), f"{number}/pipeline.json", {}
    if await loaded.save_pipeline(saved):
        pipeline = msgspec.json.decode((scratch / saved).read_bytes(), type=dict[str, msgspec.Raw])
    traits, vocabulary = await traits_of(loaded), await loaded.vocabulary()
    ranks = {} if pipeline else (await ask(worker, "python_model", loaded.form))["ranks"]
    files = stored_files(folder, tokenizer.blobs.get)
    return Contents(loaded, place, loads.texts, traits, vocabulary, pipeline, seen.error, files, ranks)


def _as_it_acts(part: str, saved: Any) -> Any:
    """Without what only moves offsets, and without the Sequences that only group steps."""
    if part == MODEL:
        return {key: value or None for key, value in saved.items()}
    steps = []
    for step in steps_of(saved):
        if step.get("type") == "ByteLevel" and part != "pre_tokenizer":
            steps += [{"type": "ByteLevel"}] * (part != "post_processor")
        elif step.get("type") != "Sequence":
            steps.append({key: value for key, value in step.items() if key != "trim_offsets"})
    return {"type": "Sequence", "normalizers": steps}  # its readers take this key for any part


def _not_loaded(tokenizer: OneTokenizer, build: Build, cause: str | None) -> TokcensusError:
    return TokcensusError(f"cannot try {tokenizer.name} under transformers {build.label}: {cause}")
