"""Settles which release shows the ids that the model was trained with."""

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from tokcensus.files import names
from tokcensus.files.json_text import UnreadableError
from tokcensus.fix.edits import Files, document
from tokcensus.profiles.profile import current_profiles


class Choice(NamedTuple):
    transformers: str
    reason: str


def current_versions() -> list[str]:
    """The promise is about these, the older first."""
    return [profile.version for profile in current_profiles()]


def full_version(spec: str) -> str:
    """`4` and `4.57` stand for the version that is profiled. Anything else is as for `verify`."""
    short = spec.removeprefix("v")
    return next((version for version in current_versions() if f"{version}.".startswith(f"{short}.")), spec)


def choose_reference(
    working: Collection[str], save_era: str, files: Files, named: str | None
) -> Choice | None:
    """`working` has the builds under which the folder works."""
    if named:
        return Choice(named, "you named it") if named in working else None
    older, newer = current_versions()[-2:]
    if older not in working or newer not in working:
        only = next((version for version in (older, newer) if version in working), None)
        return Choice(only, "it works under no other") if only else None
    if save_era != "unknown":
        return Choice(newer, "version 5 saved it") if save_era == "5" else Choice(older, "version 4 saved it")
    saver = ""
    with suppress(UnreadableError):
        saver = str(document(files, names.MODEL_CONFIG).get("transformers_version") or "")
    if saver[:1].isdigit():
        is_newer = saver.startswith(newer.partition(".")[0] + ".")
        return Choice(newer if is_newer else older, f"{saver[:20]} saved its config.json")
    return Choice(older, "no file says what saved it, and version 5 leaves a mark")
