"""Finds the tokenizers that may load unlike the rest of their variant, by their name or their config.json."""

import json
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

import msgspec

from tokcensus.analysis.survey import Survey
from tokcensus.crawl.tasks import all_of
from tokcensus.files.names import MODEL_CONFIG
from tokcensus.files.records import digest
from tokcensus.releases.profile import name_patterns
from tokcensus.sql import Row
from tokcensus.store.blobs import BlobStore
from tokcensus.store.parts import write_atomically
from tokcensus.verify.cache import cache_folder
from tokcensus.verify.environments import Build
from tokcensus.verify.sandbox import Crew

_CONFIGS_A_QUESTION = 50
_FOLDER = "configs"


class _Quirks(msgspec.Struct):
    """What a build has said, kept so that a run with nothing new need not start it."""

    names: list[str] | None = None
    # By the shape of a config.
    is_refused: dict[str, bool] = {}


async def find_loners(
    survey: Survey, members: Sequence[Row], builds: Sequence[Build], crew: Crew
) -> list[Row]:
    """`members` are rows of `verify_members`."""
    blobs = BlobStore(survey.store.blobs)
    shapes: dict[str, str] = {}
    examples: dict[str, bytes] = {}
    # In the order of the store, which reads neighbours together.
    places = blobs.places({row["config"] for row in members if row["config"]})
    for key in sorted(places, key=places.__getitem__):
        with suppress(ValueError, RecursionError):  # a damaged config is a variant of its own already
            shapes[key] = digest(repr(_shape(json.loads(data := blobs.get(key).data))))
            examples.setdefault(shapes[key], data)

    names: set[str] = set()
    refused: set[str] = set()

    async def consult(build: Build) -> None:
        quirks = await _quirks(build, examples, crew)
        names.update(quirks.names or ())
        refused.update(shape for shape in examples if quirks.is_refused.get(shape, True))

    await all_of(map(consult, builds))

    def is_named_apart(repo_id: str) -> bool:
        """By a pattern that no profile has, and that so did not make it another variant."""
        matched = {pattern for pattern in names if fnmatchcase(repo_id.lower(), pattern)}
        return bool(matched) and not matched.issubset(name_patterns(repo_id))

    has_names = survey.manifest.has_hub_names
    return [
        row
        for row in members
        if row["goes_by_name"]
        or shapes.get(row["config"]) in refused
        or (has_names and is_named_apart(row["repo_id"]))
    ]


async def _quirks(build: Build, examples: dict[str, bytes], crew: Crew) -> _Quirks:
    path = cache_folder("quirks") / f"{build.id}.json"
    try:
        quirks = msgspec.json.decode(path.read_bytes(), type=_Quirks)
    except (OSError, msgspec.DecodeError):
        quirks = _Quirks()
    new = [shape for shape in examples if shape not in quirks.is_refused]
    if not new and quirks.names is not None:
        return quirks
    for start in range(0, max(len(new), 1), _CONFIGS_A_QUESTION):
        batch = new[start : start + _CONFIGS_A_QUESTION]
        for shape in batch:
            _write(crew.scratch / _FOLDER / build.id / shape, examples[shape])
        reply = await crew.worker(build).ask("quirks", f"{_FOLDER}/{build.id}", configs=batch)
        if "refused" in reply:  # else it was cut off, and each of these is loaded on its own
            quirks.names = reply["names"]
            quirks.is_refused |= {shape: shape in reply["refused"] for shape in batch}
    with suppress(OSError):
        write_atomically(path, msgspec.json.encode(quirks))
    return quirks


def _write(folder: Path, config: bytes) -> None:
    folder.mkdir(parents=True)
    (folder / MODEL_CONFIG).write_bytes(config)


def _shape(value: object, key: str = "") -> object:
    """Its keys and the types of its values. Version 5 refuses a config with `"d_ff": 2048.0`."""
    if isinstance(value, dict):
        if key in ("id2label", "label2id"):  # their keys are the model's own
            return _shape(list(value.values()))
        return [(name, _shape(value[name], name)) for name in sorted(value)]
    if isinstance(value, list):
        return sorted({repr(_shape(item)) for item in value})
    return value if key == "model_type" else type(value).__name__
