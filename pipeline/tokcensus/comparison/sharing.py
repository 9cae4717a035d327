"""Finds the folders that a build may load unlike the rest of their variant, by their name or config.json.

A variant has the values of config.json that a load goes by. But a load also parses the whole file, and any
value can make that fail, so each build is shown each config.
"""

import shutil
from collections.abc import Sequence
from fnmatch import fnmatchcase

from tokcensus.builds.environments import Build
from tokcensus.builds.load_folder import LoadFolder, lay_out
from tokcensus.builds.workers import WorkerPool
from tokcensus.comparison.plan import FolderToLoad
from tokcensus.files.names import MODEL_CONFIG
from tokcensus.files.records import BlobLookup
from tokcensus.profiles.profile import name_patterns

_CONFIGS_A_QUESTION = 50


async def cannot_share(
    folders: Sequence[FolderToLoad], build: Build, blobs: BlobLookup, pool: WorkerPool, lane: int
) -> set[str]:
    """The ids of those among `folders` that need a load of their own under this build."""
    apart = {folder.id for folder in folders if folder.needs_own_load}
    sharing = [folder for folder in folders if not folder.needs_own_load]
    for start in range(0, len(sharing), _CONFIGS_A_QUESTION):
        batch = sharing[start : start + _CONFIGS_A_QUESTION]
        configs = list(dict.fromkeys(filter(None, map(_config_key, batch))))
        for key in configs:
            lay_out(pool.scratch(lane), LoadFolder(build.id, key, ""), {MODEL_CONFIG: blobs(key).data})
        reply = await pool.worker(build, lane).ask("screen", build.id, configs=configs)
        shutil.rmtree(pool.scratch(lane) / build.id, ignore_errors=True)
        apart.update(
            folder.id
            for folder in batch
            if "refused" not in reply  # the worker crashed or hung on one of them
            or _config_key(folder) in reply["refused"]
            or _has_special_name(folder, reply["names"])
        )
    return apart


def _config_key(folder: FolderToLoad) -> str | None:
    return next((ref.blob for ref in folder.folder.files if ref.name == MODEL_CONFIG and ref.is_whole), None)


def _has_special_name(folder: FolderToLoad, patterns: list[str]) -> bool:
    """Whether the build treats its name specially, by a pattern that its variant does not heed."""
    name = (folder.hub_name or "").lower()
    matched = {pattern for pattern in patterns if name and fnmatchcase(name, pattern)}
    return not matched.issubset(name_patterns(name))
