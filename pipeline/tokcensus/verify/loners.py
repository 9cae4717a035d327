"""Finds the tokenizers that may load unlike the rest of their variant, by their name or their config.json."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatchcase

import msgspec

from tokcensus.builds.cache import cache_folder
from tokcensus.builds.environments import Build
from tokcensus.builds.load_folder import LoadFolder, lay_out
from tokcensus.builds.workers import WorkerPool
from tokcensus.files.names import MODEL_CONFIG
from tokcensus.profiles.profile import name_patterns
from tokcensus.query.sql import Row
from tokcensus.query.survey import Survey
from tokcensus.store.blobs import BlobStore
from tokcensus.store.parts import write_atomically
from tokcensus.tasks import all_of

_CONFIGS_A_QUESTION = 50


class _Quirks(msgspec.Struct):
    """What a build has said, kept so that a run with nothing new need not start it."""

    names: list[str] | None = None
    # By the hash of a config.json.
    is_refused: dict[str, bool] = {}


async def find_loners(
    survey: Survey, members: Sequence[Row], builds: Sequence[Build], crew: WorkerPool
) -> list[Row]:
    """`members` are rows of `verify_members`.

    A variant has the values of config.json that a load goes by. But a load also parses the whole file, and
    any value can make that fail, so each build is shown each config.
    """
    blobs = BlobStore(survey.store.blobs)
    # In the order of the store, which reads neighbours together.
    places = blobs.places({row["config"] for row in members if row["config"]})
    configs = sorted(places, key=places.__getitem__)
    names: set[str] = set()
    refused: set[str] = set()

    async def consult(build: Build) -> None:
        quirks = await _quirks(build, configs, blobs, crew)
        names.update(quirks.names or ())
        refused.update(key for key in configs if quirks.is_refused.get(key, True))

    await all_of(map(consult, builds if members else ()))

    def is_named_apart(repo_id: str) -> bool:
        """By a pattern that no profile has, and that so did not make it another variant."""
        matched = {pattern for pattern in names if fnmatchcase(repo_id.partition("@")[0].lower(), pattern)}
        return bool(matched) and not matched.issubset(name_patterns(repo_id))

    has_names = survey.manifest.has_hub_names
    return [
        row
        for row in members
        if row["goes_by_name"]
        or row["has_unseen_files"]
        or (row["names_paths"] and survey.manifest.scope.endpoint is None)  # they may exist on this machine
        or row["config"] in refused
        or (has_names and is_named_apart(row["repo_id"]))
    ]


async def _quirks(build: Build, configs: list[str], blobs: BlobStore, crew: WorkerPool) -> _Quirks:
    path = cache_folder("quirks") / f"{build.id}.json"
    try:
        quirks = msgspec.json.decode(path.read_bytes(), type=_Quirks)
    except (OSError, msgspec.DecodeError):
        quirks = _Quirks()
    new = [key for key in configs if key not in quirks.is_refused]
    if not new and quirks.names is not None:
        return quirks
    for start in range(0, max(len(new), 1), _CONFIGS_A_QUESTION):
        batch = new[start : start + _CONFIGS_A_QUESTION]
        for key in batch:
            lay_out(crew.scratch(), LoadFolder(build.id, key, ""), {MODEL_CONFIG: blobs.get(key).data})
        reply = await crew.worker(build).ask("quirks", build.id, configs=batch)
        shutil.rmtree(crew.scratch() / build.id, ignore_errors=True)
        if "refused" in reply:  # else it was cut off, and each of these is loaded on its own
            quirks.names = reply["names"]
            quirks.is_refused |= {key: key in reply["refused"] for key in batch}
    with suppress(OSError):
        write_atomically(path, msgspec.json.encode(quirks))
    return quirks
