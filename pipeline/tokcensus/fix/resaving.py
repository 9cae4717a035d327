"""Tries the usual next step after a repair: `save_pretrained`, and a load of what that wrote."""

from collections.abc import Sequence

from msgspec.structs import asdict

from tokcensus.builds.environments import Build, version_of
from tokcensus.fix.edits import Files
from tokcensus.fix.proof import Baseline
from tokcensus.fix.result import LostOnSaving
from tokcensus.fix.trial_loader import TrialLoader


class Resaver:
    def __init__(self, loader: TrialLoader, baseline: Baseline, targets: Sequence[Build]) -> None:
        """`targets` are in the order of their versions."""
        self._loader, self._baseline, self._targets = loader, baseline, targets
        self._known: list[tuple[Files, list[LostOnSaving]]] = []

    async def losses(self, files: Files) -> list[LostOnSaving]:
        """Each target loads its own save, and the oldest and the newest load each other's."""
        if (known := next((lost for tried, lost in self._known if tried == files), None)) is not None:
            return known
        ends, losses = (self._targets[0], self._targets[-1]), []
        for saver in await self._loader.load(files, self._targets):
            saved, label = await self._loader.saved(saver, files), saver.build.label
            if isinstance(saved, str):
                failure = ("save", "class", saved, "save_pretrained", "works", "does not work")
                losses.append(LostOnSaving(*failure, transformers=label, saved_by=label))
                continue
            readers = list(dict.fromkeys([saver.build, *(ends if saver.build in ends else ())]))
            for load in await self._loader.load(saved, readers, "spare"):
                # The proof looks for causes, which is slow, and most saves lose nothing.
                if (await self._baseline.distance(load)).areas:
                    faults, _ = await self._baseline.prove([load])
                    losses += [LostOnSaving(**asdict(fault), saved_by=label) for fault in faults[:1]]
        self._known.append((files, losses))
        return losses

    async def count_losses(self, files: Files) -> int:
        """Those of a downgrade do not count, since version 4 reads little that version 5 saves."""
        losses = await self.losses(files)
        return sum(version_of(lost.saved_by) <= version_of(lost.transformers) for lost in losses)
