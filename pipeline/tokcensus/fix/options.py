"""What `fix` was asked for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tokcensus.builds.environments import Build, version_of


@dataclass(frozen=True)
class FixOptions:
    # The default builds, the older first. Unless a `reference` is named, it is one of these.
    pair: Sequence[Build]
    # The builds under which the repair must hold.
    targets: Sequence[Build]
    reference: Build | None = None
    is_unsafe: bool = False
    texts: Sequence[str] = ()
    # The labels of the targets that only a range has named.
    from_ranges: frozenset[str] = frozenset()

    @property
    def possible_references(self) -> Sequence[Build]:
        return [self.reference] if self.reference else self.pair


def in_order(builds: Iterable[Build]) -> list[Build]:
    """Without repeats, the oldest first."""
    return sorted(
        {build.label: build for build in builds}.values(), key=lambda build: version_of(build.label)
    )
