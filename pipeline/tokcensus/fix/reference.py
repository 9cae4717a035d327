"""Chooses the build that stands for the release that the model was trained with."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from tokcensus.builds.environments import Build
from tokcensus.files import names
from tokcensus.files.json_text import UnreadableError
from tokcensus.fix.edits import Files, document
from tokcensus.fix.result import ReferenceBuild


def build_named(spec: str, builds: Sequence[Build]) -> Build | None:
    """The one whose version is `spec`, or begins with it as 4.57.6 does with `4` and `4.57`."""
    return next(
        (build for build in builds if f"{build.label}.".startswith(f"{spec.removeprefix('v')}.")), None
    )


def choose_reference(
    working: Collection[str], pair: Sequence[Build], named: Build | None, save_era: str, files: Files
) -> ReferenceBuild | None:
    """`working` has the labels of the builds under which the folder works."""
    if named:
        return ReferenceBuild(named.label, "you named it") if named.label in working else None
    older, newer = pair[0].label, pair[-1].label
    if older not in working or newer not in working:
        only = next((label for label in (older, newer, *working) if label in working), None)
        reason = (
            f"it does not work under {' or '.join(label for label in (older, newer) if label not in working)}"
        )
        return ReferenceBuild(only, reason) if only else None
    if save_era == "5":
        return ReferenceBuild(newer, "version 5 saved it")
    if save_era != "unknown":
        return ReferenceBuild(older, "version 4 saved it")
    version = ""
    with suppress(UnreadableError):
        version = str(document(files, names.MODEL_CONFIG).get("transformers_version") or "")[:20]
    if (major := version.partition(".")[0]).isdecimal():
        is_later = int(major) > int(older.partition(".")[0])
        return ReferenceBuild(newer if is_later else older, f"{version} saved its config.json")
    return ReferenceBuild(older, "no file says what saved it, and version 5 leaves a mark")
