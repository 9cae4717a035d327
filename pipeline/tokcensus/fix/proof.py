"""Holds loads of an edited folder against the reference, with the comparison of `verify`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from tokcensus.compare.causes import TIE, Mismatch, Moved
from tokcensus.compare.differences import Difference, by_cause, find_mismatches, moved_token, other_randomness
from tokcensus.compare.texts import Text
from tokcensus.fix.trial_loader import Load, TrialLoader


class Gap(Difference, kw_only=True):
    """A way in which a build differs from the reference. Further aspects: `load`, `setting`, `processor`."""

    transformers: str


class Proof(NamedTuple):
    # With any of these, the promise is not kept.
    faults: list[Gap]
    # Differences that the promise leaves out.
    leftovers: list[Gap]


class Distance(NamedTuple):
    """How far a folder is from the promise. Unlike a proof, it takes no search for causes."""

    failed_loads: int
    mismatches: int
    # The aspects and the settings that differ.
    areas: frozenset[str]

    def is_below(self, other: "Distance") -> bool:
        return self[:2] < other[:2]


class _Comparison(NamedTuple):
    binding: list[Mismatch]
    excused: list[Mismatch]
    moved: Moved
    settings: list[Difference]
    old_settings: list[Difference]


@dataclass(frozen=True)
class Standard:
    """The behaviour to keep. `originals` are the loads before any edit, and `reference` is one of them."""

    reference: Load
    originals: Sequence[Load]
    texts: Sequence[Text]
    # Pairs of texts must keep their ids and token types too.
    keeps_pairs: bool = False

    async def distance(self, loads: Sequence[Load]) -> Distance:
        count, areas = 0, {"load"} if any(load.trouble for load in loads) else set()
        for load in (load for load in loads if not load.trouble):
            found = await self._compare(load)
            aspects = [mismatch.trial.aspect for mismatch in found.binding if not _may_be_tie(mismatch)]
            count += len(aspects) + len(found.moved) + len(found.settings)
            areas |= {*aspects, *(difference.text for difference in found.settings)}
            areas |= {"ids"} if found.moved else set()
        return Distance(sum(bool(load.trouble) for load in loads), count, frozenset(areas))

    async def prove(self, loads: Sequence[Load]) -> Proof:
        proof = Proof([], [])
        for load in loads:
            faults, leftovers = await self._differences(load)
            proof.faults.extend(_gap(load, found) for found in faults)
            proof.leftovers.extend(_gap(load, found) for found in leftovers)
        return proof

    async def _differences(self, load: Load) -> tuple[list[Difference], list[Difference]]:
        if load.trouble:
            return [Difference("load", "load", load.trouble, "AutoTokenizer", "works", "does not work")], []
        found, sides = await self._compare(load), (self.reference.held, load.held)
        explained = await by_cause(*sides, found.binding, found.moved, load.place.folder)
        faults = [difference for difference in explained if difference.cause != TIE] + found.settings
        leftovers = [difference for difference in explained if difference.cause == TIE]
        leftovers += await by_cause(*sides, found.excused, found.moved, load.place.folder)
        leftovers += found.old_settings
        if found.moved and not any(difference.aspect == "ids" for difference in faults):
            faults.append(moved_token(*sides, found.moved))
        if self._lacks_dropout_only(load):
            leftovers.append(other_randomness(*sides))
        return faults, leftovers

    async def _compare(self, load: Load) -> _Comparison:
        mismatches, moved = await find_mismatches(self.reference.held, load.held, self.texts)
        binding = [mismatch for mismatch in mismatches if not self._is_excused(mismatch, load)]
        excused = [mismatch for mismatch in mismatches if self._is_excused(mismatch, load)]
        settings, old_settings = self._other_settings(load)
        if self.reference.held.about.is_random != load.held.about.is_random and not self._lacks_dropout_only(
            load
        ):
            settings.append(other_randomness(self.reference.held, load.held))
        return _Comparison(binding, excused, moved, settings, old_settings)

    def _lacks_dropout_only(self, load: Load) -> bool:
        """Only a frozen pipeline keeps dropout. Without it, a text splits in a way that training saw too."""
        is_dropped = self.reference.held.about.is_random and not load.held.about.is_random
        return is_dropped and load.build != self.reference.build and load.traits.needs_class

    def _is_excused(self, mismatch: Mismatch, load: Load) -> bool:
        """Under the reference's own build nothing is. Elsewhere, these are not worth a class."""
        trial, before, after = mismatch
        if load.build == self.reference.build:
            return False
        if trial.aspect == "decoding" and load.traits.is_python and before.text and after.text:
            return "".join(before.text.split()) == "".join(after.text.split())
        if trial.aspect == "pair":
            return not self.keeps_pairs
        return trial.aspect == "special tokens" and before.ids == []

    def _other_settings(self, load: Load) -> tuple[list[Difference], list[Difference]]:
        """Those that an edit has to mend, and those that were the same under this build before any edit."""
        original = next(original for original in self.originals if original.build == load.build)
        wanted, found, earlier = (_settings(side) for side in (self.reference, load, original))
        del wanted["clean_up_tokenization_spaces"]  # what it does shows in decoding
        if load.build != self.reference.build:  # each release has its own idea of what else is special
            del wanted["all_special_tokens"]
        new: list[Difference] = []
        old: list[Difference] = []
        for key in (key for key, value in wanted.items() if found[key] != value):
            difference = Difference(
                "setting", "class", f"another {key}", key, _shown(wanted[key]), _shown(found[key])
            )
            (new if original.trouble or found[key] != earlier[key] else old).append(difference)
        return new, old


async def try_processors(
    bench: TrialLoader, originals: Sequence[Load], loads: Sequence[Load]
) -> tuple[list[str], list[Gap]]:
    """Where AutoProcessor gives a processor, and where it did and no longer does."""
    kept, lost = [], []
    for original, load in zip(originals, loads, strict=True):
        if after := await bench.processor(load):
            kept.append(f"{after} under {load.build.label}")
        elif before := await bench.processor(original):
            gone = Difference("processor", "class", "it no longer loads", "AutoProcessor", before, "none")
            lost.append(_gap(load, gone))
    return kept, lost


def _may_be_tie(mismatch: Mismatch) -> bool:
    """The same pieces in another order have the same score."""
    before, after = mismatch.before.ids, mismatch.after.ids
    return before != after and Counter(before) == Counter(after)


def _settings(load: Load) -> dict[str, object]:
    traits = load.traits
    return traits.settings | {"all_special_tokens": sorted(traits.special), "text_target": traits.target_ids}


def _shown(value: object) -> list[str] | str:
    return list(map(str, value)) if isinstance(value, list) else str(value)


def _gap(load: Load, difference: Difference) -> Gap:
    return Gap(**msgspec.structs.asdict(difference), transformers=load.build.label)
