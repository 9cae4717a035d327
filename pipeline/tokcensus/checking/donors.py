"""Finds a repo from which a tokenizer can take the files that it lacks."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from tokcensus.checking.result import ShownFacts
from tokcensus.facts.declared_bases import declared_bases
from tokcensus.files.records import Repo

if TYPE_CHECKING:
    from tokcensus.query.survey import Survey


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
    declared = declared_bases(repo, files)
    named = [Donor(name, one.basis) for one in declared if (name := one.repo_id) and name != repo.repo_id]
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
