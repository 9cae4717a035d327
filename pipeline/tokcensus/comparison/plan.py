"""What is to be loaded: under which builds, with which texts, and from which folders."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from tokcensus.builds.environments import Build
from tokcensus.builds.workers import Limits
from tokcensus.comparison.files import loaded_files
from tokcensus.comparison.results import METHOD_VERSION
from tokcensus.facts.settings import SavedPath
from tokcensus.files.names import MODEL_CONFIG
from tokcensus.files.records import Folder, Repo, digest


@dataclass(frozen=True)
class LoadPlan:
    """The first build is compared with each of the others, and a single one with tokenizer.json."""

    builds: Sequence[Build]
    user_texts: Sequence[str] = ()
    limits: Limits = Limits()  # noqa: RUF009 (it is frozen)
    # The labels of the builds that are passed over if they do not import.
    optional: frozenset[str] = frozenset()

    @property
    def distinct_builds(self) -> list[Build]:
        """The builds without repeats, since one load speaks for two copies of a build."""
        return list({build.id: build for build in self.builds}.values())

    @property
    def is_against_file(self) -> bool:
        return len(self.builds) == 1

    @property
    def tries_slow(self) -> bool:
        """Whether use_fast=False is compared too. From version 5 on there are no slow classes."""
        return not self.is_against_file and all(build.label.startswith(("3.", "4.")) for build in self.builds)

    @functools.cached_property
    def setup_ids(self) -> dict[str, str]:
        """For each build's id, a hash of all that an observation depends on besides the files."""
        method = digest([METHOD_VERSION, list(self.user_texts), self.tries_slow])
        return {build.id: digest([method, build.id]) for build in self.builds}


class FolderToLoad(NamedTuple):
    repo_id: str
    revision: str | None
    folder: Folder
    fileset_id: str
    variant_id: str
    # A plain local folder has none, and is loaded under a neutral name.
    has_hub_name: bool
    # By its files alone, it may load unlike the rest of its variant.
    needs_own_load: bool
    # Its config names a file on this machine, which may come or go, so no stored result holds for it.
    may_open_paths: bool

    @property
    def hub_name(self) -> str | None:
        return self.repo_id.partition("@")[0] if self.has_hub_name else None

    @property
    def id(self) -> str:
        """The twin of the macro `folder_id` in queries/macros.sql."""
        return f"{self.fileset_id} {self.hub_name or ''}/{self.folder.subfolder}"


class _LoadFacts(msgspec.Struct):
    variant_id: str
    tokenizer_class: str | None
    model_type: str | None
    saved_paths: list[SavedPath]


def folder_to_load(
    repo: Repo, folder: Folder, facts: Mapping[str, object], *, has_hub_name: bool, is_local: bool
) -> FolderToLoad:
    known = msgspec.convert(facts, _LoadFacts)
    # Version 4 guesses a missing class from the repo's name.
    goes_by_name = has_hub_name and known.tokenizer_class is None and known.model_type is None
    may_open_paths = is_local and any(saved.path != "null" for saved in known.saved_paths)
    has_unseen_files = any(
        not ref.is_whole if ref.name == MODEL_CONFIG else ref.blob is None for ref in loaded_files(folder)
    )
    needs_own_load = goes_by_name or may_open_paths or has_unseen_files
    where = repo.repo_id, repo.revision, folder, folder.fileset_id
    return FolderToLoad(*where, known.variant_id, has_hub_name, needs_own_load, may_open_paths)
