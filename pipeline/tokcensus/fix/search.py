"""Looks for the fewest edits that keep the promise: settings first, and a frozen pipeline only after them."""

from collections.abc import Sequence
from typing import NamedTuple

from tokcensus.fix.edits import Edit, Files, applied
from tokcensus.fix.matching import Option, Reference, class_keeping_options, freeze, frozen_options
from tokcensus.fix.proof import Distance, Proof, Standard
from tokcensus.fix.trial_loader import Load, TrialLoader


class Attempt(NamedTuple):
    edits: list[Edit]
    loads: Sequence[Load]
    proof: Proof


class Search:
    def __init__(self, bench: TrialLoader, standard: Standard, files: Files) -> None:
        """`files` are those that the standard's loads are of."""
        self._bench, self._standard, self._files = bench, standard, files
        self._held: tuple[Files, Sequence[Load]] = files, standard.originals
        self._distances: list[tuple[Files, Distance]] = []

    async def run(self, mends: list[Edit], reference: Reference) -> Attempt:
        """If none keeps the promise, it gives the attempt that went furthest."""
        attempt = await self._attempt(mends)
        if attempt.proof.faults:
            options = class_keeping_options(reference, applied(self._files, mends))
            edits = await self._climb(mends, options)
            attempt = attempt if edits == mends else await self._attempt(await self._pruned(edits))
        if attempt.proof.faults and reference.can_freeze:
            attempt = await self.frozen(mends, reference)
        return attempt

    async def frozen(self, mends: list[Edit], reference: Reference) -> Attempt:
        edits = await self._climb([*mends, freeze(reference)], frozen_options(reference))
        return await self._attempt(await self._pruned(edits))

    async def _attempt(self, edits: list[Edit]) -> Attempt:
        loads = await self._loads(applied(self._files, edits))
        return Attempt(edits, loads, await self._standard.prove(loads))

    async def _climb(self, edits: list[Edit], options: list[Option]) -> list[Edit]:
        """Adds the option that helps most, and so on until none helps. Of equals, the earlier is taken."""
        start = best = await self._distance(edits)
        chosen = None
        for edit, areas in options:
            if edit in edits or areas.isdisjoint(start.areas) or not best.areas:
                continue
            if (distance := await self._distance([*edits, edit])).is_below(best):
                chosen, best = edit, distance
        return await self._climb([*edits, chosen], options) if chosen else edits

    async def _pruned(self, edits: list[Edit]) -> list[Edit]:
        """Without those that a later one made needless."""
        best = await self._distance(edits)
        for edit in [edit for edit in edits if not edit.is_wanted]:
            others = [other for other in edits if other is not edit]
            if not best.is_below(await self._distance(others)):
                edits = others
        return edits

    async def _distance(self, edits: list[Edit]) -> Distance:
        files = applied(self._files, edits)
        known = next((distance for tried, distance in self._distances if tried == files), None)
        if known is None:
            known = await self._standard.distance(await self._loads(files))
            self._distances.append((files, known))
        return known

    async def _loads(self, files: Files) -> Sequence[Load]:
        if files == self._files:
            return self._standard.originals
        if files != self._held[0]:
            self._held = files, await self._bench.load(files)
        return self._held[1]
