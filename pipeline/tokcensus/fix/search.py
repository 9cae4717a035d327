"""Looks for the fewest edits that keep the promise: settings first, and a frozen pipeline only after them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tokcensus.builds.environments import Build
from tokcensus.fix.edits import Edit, Files, applied
from tokcensus.fix.matching import Option, Reference, class_keeping_options, freeze, frozen_options
from tokcensus.fix.proof import Baseline, Distance
from tokcensus.fix.resaving import Resaver
from tokcensus.fix.result import BuildDifference
from tokcensus.fix.trial_loader import Load, TrialLoader


class Attempt(NamedTuple):
    edits: list[Edit]
    loads: Sequence[Load]
    faults: list[BuildDifference]
    leftovers: list[BuildDifference]


class Search:
    def __init__(
        self, loader: TrialLoader, baseline: Baseline, resaver: Resaver, component: str, is_unsafe: bool
    ) -> None:
        self._loader, self._baseline, self._resaver = loader, baseline, resaver
        self._component, self._is_unsafe = component, is_unsafe
        self._distances: list[tuple[Files, Build, Distance]] = []

    async def run(self, edits: list[Edit]) -> Attempt:
        """Adds to `edits`. If nothing keeps the promise, it gives the attempt that went furthest."""
        attempt = await self._attempt(edits)
        if not attempt.faults:
            return attempt
        reference, files = await self._reference(), applied(self._baseline.files, edits)
        options = class_keeping_options(reference, files, attempt.loads)
        if (extended := await self._climb(edits, options)) != edits:
            attempt = await self._attempt(await self._pruned(extended))
        if not attempt.faults:
            others = [option for option in options if option.edit not in attempt.edits]
            return await self._attempt(await self._most_lasting(attempt.edits, edits, others, reference))
        return await self._frozen(edits, reference) if self._can_freeze(reference) else attempt

    async def _most_lasting(
        self, found: list[Edit], start: list[Edit], others: list[Option], reference: Reference
    ) -> list[Edit]:
        """If saving again undoes the edits that were `found`, looks for ones of which it undoes less."""

        async def losses(edits: list[Edit]) -> int:
            return await self._resaver.count_losses(applied(self._baseline.files, edits))

        if not (lost := await losses(found)):
            return found
        other = await self._attempt(await self._pruned(await self._climb(start, others)))
        if not other.faults and await losses(other.edits) < lost:
            return other.edits
        frozen = await self._frozen(start, reference) if self._can_freeze(reference) else None
        return frozen.edits if frozen and not frozen.faults and await losses(frozen.edits) < lost else found

    async def frozen(self, edits: list[Edit]) -> Attempt | None:
        """Adds the edits that freeze the pipeline, if the class can be given up."""
        reference = await self._reference()
        return await self._frozen(edits, reference) if self._can_freeze(reference) else None

    async def _frozen(self, edits: list[Edit], reference: Reference) -> Attempt:
        edits = await self._climb([*edits, freeze(reference, self._component)], frozen_options(reference))
        return await self._attempt(await self._pruned(edits))

    def _can_freeze(self, reference: Reference) -> bool:
        is_barred = reference.traits.needs_class or (
            reference.traits.switches_language and not self._is_unsafe
        )
        return reference.pipeline is not None and not is_barred

    async def _reference(self) -> Reference:
        loader, load = self._loader, self._baseline.reference
        in_file = await loader.pipeline(await loader.tokenizer_json(load), load.place)
        return Reference(load, await loader.pipeline(load.tokenizer, load.place), in_file)

    async def _attempt(self, edits: list[Edit]) -> Attempt:
        loads = await self._loader.load(applied(self._baseline.files, edits))
        return Attempt(edits, loads, *await self._baseline.prove(loads))

    async def _climb(self, edits: list[Edit], options: list[Option]) -> list[Edit]:
        """Adds the option that helps most, and so on until none helps. Of equals, the earlier is taken."""
        start = best = await self._distance(edits)
        chosen = None
        for edit, areas in options:
            if edit in edits or areas.isdisjoint(start.areas) or not best.areas:
                continue
            if await self._is_within([*edits, edit], best, or_equal=False):
                chosen, best = edit, await self._distance([*edits, edit])
        return await self._climb([*edits, chosen], options) if chosen else edits

    async def _pruned(self, edits: list[Edit]) -> list[Edit]:
        """Drops the edits that a later one made needless."""
        best = await self._distance(edits)
        for edit in [edit for edit in edits if not edit.is_kept]:
            others = [other for other in edits if other is not edit]
            if await self._is_within(others, best, or_equal=True):
                edits = others
        return edits

    async def _is_within(self, edits: list[Edit], limit: Distance, *, or_equal: bool) -> bool:
        def is_over(distance: Distance) -> bool:
            return limit.is_below(distance) if or_equal else not distance.is_below(limit)

        return not is_over(await self._distance(edits, is_over))

    async def _distance(
        self, edits: list[Edit], is_enough: Callable[[Distance], bool] = lambda _: False
    ) -> Distance:
        """Sums it over the builds. Most trials fail before the reference's own, which is then not loaded."""
        files, total = applied(self._baseline.files, edits), Distance()
        builds = [load.build for load in self._baseline.originals]
        for build in sorted(builds, key=lambda build: build == self._baseline.reference.build):
            distance = next((known[2] for known in self._distances if known[:2] == (files, build)), None)
            if distance is None:
                distance = await self._baseline.distance(*await self._loader.load(files, [build]))
                self._distances.append((files, build, distance))
            if is_enough(total := total.plus(distance)):
                break
        return total
