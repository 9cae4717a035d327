"""The observations and comparisons that a run has read from the store, or has added to it."""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from tokcensus.builds.environments import Build
from tokcensus.comparison.plan import FolderToLoad, LoadPlan
from tokcensus.comparison.results import Comparison, FolderResult, Observation
from tokcensus.files.names import TOKENIZER_JSON
from tokcensus.files.records import digest
from tokcensus.store.observations import ObservationStore, ObservedFolder

# A kill loses at most the loads of so long. Ctrl-C loses none.
_SAVE_SECONDS = 30


class KnownResults:
    def __init__(self, plan: LoadPlan, store: ObservationStore) -> None:
        self._plan, self._store = plan, store
        # The id of the observation that speaks for a folder, by the ids of that folder and the setup.
        self._assigned: dict[tuple[str, str], str] = {}
        self._observations: dict[str, Observation] = {}
        # By the id of the first build's observation, and then the other's id or the `reuse_key`.
        self._comparisons: dict[tuple[str, str], Comparison] = {}
        self._saved_at = time.monotonic()

    def read(self, folders: Sequence[FolderToLoad]) -> None:
        """Takes from the store what is settled. A crash, a timeout or a failed fetch is tried again."""
        plan, store = self._plan, self._store
        self._assigned = store.observation_ids([folder.id for folder in folders], plan.setup_ids.values())
        folders = [folder for folder in folders if not folder.may_open_paths]
        # Until a build has seen a folder's config, either of these may come to speak for it.
        first, *later = (
            {self._id(folder, build, is_shared) for folder in folders for is_shared in (True, False)}
            - self._observations.keys()
            for build in plan.distinct_builds
        )
        for observation in store.observations(first.union(*later)):
            if observation.is_settled:
                self._observations[observation.observation_id] = observation
        for comparison in store.comparisons("after_id" if plan.is_against_file else "before_id", first):
            if comparison.is_settled:
                self._keep(comparison)

    def observation_id(self, folder: FolderToLoad, build: Build) -> str | None:
        return self._assigned.get((folder.id, self._plan.setup_ids[build.id]))

    def assign(self, folder: FolderToLoad, build: Build, *, is_shared: bool) -> None:
        """Settles which observation speaks for a folder under a build: its variant's, or its own."""
        key = folder.id, self._plan.setup_ids[build.id]
        self._assigned[key] = self._id(folder, build, is_shared)
        self._store.add(ObservedFolder(*key, self._assigned[key]))

    def observation(self, folder: FolderToLoad, build: Build) -> Observation | None:
        return self._observations.get(self.observation_id(folder, build) or "")

    def pair(self, folder: FolderToLoad, build: Build) -> tuple[str, str]:
        """The `before_id` and `after_id` of a folder's comparison for this build."""
        first, own = (self.observation_id(folder, end) or "" for end in (self._plan.builds[0], build))
        return TOKENIZER_JSON if self._plan.is_against_file else first, own

    def comparison(self, folder: FolderToLoad, build: Build) -> Comparison | None:
        return self._comparisons.get(self.pair(folder, build)) if self.observation(folder, build) else None

    def reused(self, first: Observation, last: Observation, build: Build) -> Comparison | None:
        """The comparison of another build that loaded it alike, which spares the search for causes."""
        found = (
            self._comparisons.get((first.observation_id, key)) for key in last.reuse_keys(build.tokenizers)
        )
        alike = next(filter(None, found), None)
        return alike and replace(
            alike, after_id=last.observation_id, after=last.transformers, compared_at=last.observed_at
        )

    def result(self, folder: FolderToLoad, builds: Sequence[Build]) -> FolderResult | None:
        comparisons = [found for build in builds if (found := self.comparison(folder, build))]
        observations = [seen for build in builds if (seen := self.observation(folder, build))]
        return FolderResult(observations, comparisons) if len(comparisons) == len(builds) else None

    def add(self, record: Observation | Comparison) -> None:
        self._store.add(record)
        if isinstance(record, Observation):
            self._observations[record.observation_id] = record.without_texts()
            return
        self._keep(record)
        if time.monotonic() - self._saved_at > _SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        self._store.save()
        self._saved_at = time.monotonic()

    def _keep(self, comparison: Comparison) -> None:
        for key in filter(None, (comparison.after_id, comparison.reuse_key)):
            self._comparisons[comparison.before_id, key] = comparison

    def _id(self, folder: FolderToLoad, build: Build, is_shared: bool) -> str:
        return digest([self._plan.setup_ids[build.id], folder.variant_id if is_shared else folder.id])
