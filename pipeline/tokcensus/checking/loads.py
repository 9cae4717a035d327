"""Loads the folders that `check` was given. The user's cache keeps the results for a repeat."""

from collections.abc import Sequence

from tokcensus.builds.cache import cache_root
from tokcensus.builds.environments import Build, last_prepared
from tokcensus.builds.series import prepare_series
from tokcensus.comparison.observer import Observer
from tokcensus.comparison.plan import LoadPlan, folder_to_load
from tokcensus.comparison.results import FolderResult
from tokcensus.errors import TokcensusError
from tokcensus.query.sql import Row
from tokcensus.sources.target import Target
from tokcensus.store.observations import ObservationStore

# Looking up `latest` would take as long as all the rest of a repeated check.
_LOOKUP_HOLDS_SECONDS = 24 * 3600


class RealLoads:
    """Loads folders for `check_folders`. With no `specs`, it loads nothing."""

    def __init__(self, target: Target, specs: Sequence[str], packages: Sequence[str]) -> None:
        self._target, self._specs, self._packages = target, specs, packages
        self._located = target.folders
        self._known = [last_prepared(spec, packages, _LOOKUP_HOLDS_SECONDS) for spec in specs]
        self._prepared: list[Build] | None = None
        # Why nothing could be loaded, if a build does not install or import.
        self.problem: str | None = None

    def __call__(self, facts: dict[int, Row]) -> dict[int, FolderResult]:
        wanted = {
            key: folder_to_load(
                where.repo, folder, row, has_hub_name=bool(where.hub_name), is_local=self._is_local
            )
            for key, row in facts.items()
            for where, folder in [self._located[key]]
            if folder.has_tokenizer and folder.reading != "single" and not row["has_unread_config"]
        }
        if not (wanted and self._specs) or self.problem:
            return {}
        folders = list(wanted.values())
        known = self._known
        results = self._observer(list(filter(None, known))).stored_results(folders) if all(known) else [None]
        if not all(results):
            if not (builds := self.builds()):
                return {}
            try:
                results = list(self._observer(builds).observe_all(folders))
            except TokcensusError as error:
                self.problem = str(error)
                return {}
        return {key: result for key, result in zip(wanted, results, strict=True) if result}

    def builds(self) -> list[Build]:
        """Installs them if need be. Empty if that fails."""
        if self._prepared is None:
            known = zip(self._specs, self._known, strict=True)
            specs = [build.label if build else spec for spec, build in known]
            try:
                self._prepared = (
                    prepare_series(specs, self._packages, may_be_offline=True).builds if specs else []
                )
            except TokcensusError as error:
                self._prepared, self.problem = [], str(error)
        return self._prepared

    @property
    def _is_local(self) -> bool:
        return bool(self._target.inputs)

    def _observer(self, builds: list[Build]) -> Observer:
        store = ObservationStore(cache_root() / "observations", is_cache=True)
        return Observer(LoadPlan(builds), store, self._target.blobs.get, is_local=self._is_local)
