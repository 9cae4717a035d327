"""Finds which of many targets load a folder alike, so that the proof under one of them holds for the others.

A proof needs all its builds running at once. This needs one for each core.
"""

from collections import deque
from collections.abc import Collection, Sequence

from tokcensus.builds.environments import Build
from tokcensus.builds.workers import WorkerPool
from tokcensus.comparison.loaded import CutOffError
from tokcensus.files.records import digest
from tokcensus.fix.edits import Files
from tokcensus.fix.options import FixOptions
from tokcensus.fix.proof import has_processor, proof_texts, settings_of
from tokcensus.fix.sources import SourceFolder
from tokcensus.fix.trial_loader import Load, TrialLoader, processor_class
from tokcensus.progress import Progress
from tokcensus.tasks import all_of

# For each target, a hash of all that the proof looks at.
Fingerprints = dict[Build, str]


async def fingerprints(
    versions: Sequence[tuple[SourceFolder, Files]], options: FixOptions, pool: WorkerPool, lanes: int
) -> list[Fingerprints]:
    """Of each folder with those files. If they are edited, what each target saves of them counts too."""
    found, waiting = [Fingerprints() for _ in versions], deque(options.targets if versions else ())
    await pool.stop()

    async def work(lane: int) -> None:
        while waiting:
            build, number = waiting.popleft(), len(options.targets) - len(waiting)
            for (source, files), its_own in zip(versions, found, strict=True):
                which = "the folder as saved" if files == source.files else "the repair"
                progress.show(f"Loading {which} under {build.label} ({number} of {len(options.targets)})")
                loader = TrialLoader(pool, lane, [build], source)
                try:
                    its_own[build] = await _fingerprint(loader, source, files, options.texts)
                except CutOffError:  # the proof meets it again, and reports it
                    its_own[build] = build.id
                loader.delete_folders()
            await pool.stop([build])

    with Progress(is_long=True) as progress:
        await all_of(map(work, range(lanes)))
    return found


def missing_targets(
    targets: Sequence[Build], covered: Collection[Build], *all_prints: Fingerprints
) -> list[Build]:
    """The newest of each group of targets that load it alike, and of which none is `covered`."""
    groups = {build: tuple(prints[build] for prints in all_prints) for build in targets}
    newest = {group: build for build, group in groups.items()}
    return [build for group, build in newest.items() if group not in map(groups.get, covered)]


async def _fingerprint(
    loader: TrialLoader, source: SourceFolder, files: Files, user_texts: Sequence[str]
) -> str:
    async def described(load: Load) -> object:
        if load.error:
            return load.error, load.tokenizer.about.refused_values
        behaviour = await load.tokenizer.behaviour_id(await proof_texts(files, load, user_texts))
        return behaviour, load.class_name, settings_of(load)

    (load,) = await loader.load(files)
    parts = [await described(load), has_processor(files) and await processor_class(load)]
    if files != source.files and not load.error:
        saved = await loader.saved(load, files)
        parts.append(saved if isinstance(saved, str) else await described(*await loader.load(saved)))
    return digest(parts)
