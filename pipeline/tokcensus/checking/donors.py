"""Finds a repo from which a tokenizer can take the files that it lacks."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from tokcensus.checking.result import ShownFacts
from tokcensus.files import names
from tokcensus.files.json_text import UnreadableError, as_object
from tokcensus.files.records import Repo
from tokcensus.files.repair import load_repaired
from tokcensus.profiles.profile import profiles

if TYPE_CHECKING:
    from tokcensus.query.survey import Survey

_KEYS = (
    (names.ADAPTER_CONFIG, "base_model_name_or_path"),
    (names.TOKENIZER_CONFIG, "name_or_path"),
    (names.MODEL_CONFIG, "_name_or_path"),
)
_PART = r"[A-Za-z0-9](?:[\w.-]{0,94}[A-Za-z0-9])?"
_REPO_ID = re.compile(rf"({_PART}/)?{_PART}", re.ASCII)
_IN_CACHE = re.compile(r"models--([^/\\]+)")
# What training scripts call their folders.
_LOCAL_NAME = re.compile(
    r"^(outputs?|results?|models?|checkpoints?|runs?|saved?_?\w*|content|data|configs?)/|checkpoint|\.json$"
)


class Donor(NamedTuple):
    repo_id: str
    # How it is known, as a clause.
    basis: str
    # Both are known only from a store.
    revision: str | None = None
    files: list[str] | None = None


def find_donor(
    repo: Repo, files: Mapping[str, bytes], facts: ShownFacts, survey: Survey | None
) -> Donor | None:
    named = [donor for donor in _named_bases(repo, files) if donor.repo_id != repo.repo_id]
    if survey is None:
        return next(iter(named), None)
    traits = {
        key: getattr(facts, key)
        for key in ("family", "variant", "model_vocab_size", "sentinel_0_id", "fields")
    }
    rows = survey.lookup("donors", repo_id=repo.repo_id, named=[donor.repo_id for donor in named], **traits)
    known = {row["repo_id"]: row for row in rows}
    for donor in named:
        if (row := known.get(donor.repo_id)) is None:
            return donor
        if row["works"]:
            return donor._replace(revision=row["revision"], files=row["files"])
    best = next((row for row in rows if row["works"]), None)
    return Donor(best["repo_id"], best["basis"], best["revision"], best["files"]) if best else None


def _named_bases(repo: Repo, files: Mapping[str, bytes]) -> list[Donor]:
    found = [(repo.base_model, "its model card names as the base")]
    for file, key in _KEYS:
        with suppress(UnreadableError):
            values = load_repaired(files[file])[0] if file in files else {}
            found.append(
                (
                    values.get(key) or as_object(values.get("text_encoder")).get(key),
                    f"{file} names under {key}",
                )
            )
    return [Donor(name, basis) for value, basis in found if (name := _repo_id(value))]


def _repo_id(value: object) -> str | None:
    """The Hub name in a config's value, unless that is a local path."""
    if not isinstance(value, str):
        return None
    name = cached[1].replace("--", "/") if (cached := _IN_CACHE.search(value)) else value
    if not _REPO_ID.fullmatch(name) or _LOCAL_NAME.search(name):
        return None
    # The oldest models have no owner, and begin with their type, as t5-small does.
    return name if "/" in name or name.split("-")[0] in profiles()[-1].model_types else None
