"""Compares loads of an edited folder with the reference, and tells which differences break the promise."""

import random
import string
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import asdict

from tokcensus.comparison.causes import Mismatch, Moved
from tokcensus.comparison.differences import by_cause, find_mismatches, moved_token, other_randomness
from tokcensus.comparison.files import read_settings
from tokcensus.comparison.loaded import LoadedTokenizer, Trial
from tokcensus.comparison.results import TIE, Difference
from tokcensus.comparison.texts import Text, TextSet, texts_for
from tokcensus.files import names
from tokcensus.files.json_text import UnreadableError, as_list
from tokcensus.fix.edits import Files, document
from tokcensus.fix.result import BuildDifference
from tokcensus.fix.trial_loader import Load, processor_class
from tokcensus.parse.model_info import read_model_file

_PIECE_TEXTS = 20
_PIECES_A_TEXT = 8
# Apart, since unknown characters that touch become one unknown token.
_CHARACTERS = Text("characters", " ".join(string.digits + string.ascii_letters + string.punctuation))


class Distance(NamedTuple):
    """How far loads are from the reference. It is cheaper than a proof, since it looks for no causes."""

    failed_loads: int = 0
    mismatches: int = 0
    # The aspects and the settings that differ.
    areas: frozenset[str] = frozenset()

    def is_below(self, other: "Distance") -> bool:
        return self[:2] < other[:2]

    def plus(self, other: "Distance") -> "Distance":
        return Distance(self[0] + other[0], self[1] + other[1], self.areas | other.areas)


@dataclass(frozen=True)
class Baseline:
    """The behaviour to keep. `originals` are the loads of `files`, and `reference` is one of them."""

    files: Files
    originals: Sequence[Load]
    reference: Load
    texts: TextSet
    # Pairs of texts must keep their ids and token types too.
    keeps_pairs: bool

    async def distance(self, load: Load) -> Distance:
        if load.error:
            return Distance(1, 0, frozenset({"load"}))
        binding, _, moved = await self._mismatches(load)
        areas = [mismatch.trial.aspect for mismatch in binding if not _may_be_tie(mismatch)]
        areas += [*["ids"] * len(moved), *self._other_settings(load)[0]]
        return Distance(0, len(areas), frozenset(areas))

    async def prove(self, loads: Sequence[Load]) -> tuple[list[BuildDifference], list[BuildDifference]]:
        """The differences that break the promise, and those that it allows."""
        faults, leftovers = [], []
        for load in loads:
            binding, allowed = await self._differences(load)
            faults += [_under(load, found) for found in binding]
            leftovers += [_under(load, found) for found in allowed]
        return faults, leftovers

    async def _differences(self, load: Load) -> tuple[list[Difference], list[Difference]]:
        if load.error:
            return [Difference("load", "load", load.error, "AutoTokenizer", "works", "does not work")], []
        sides, folder = (self.reference.tokenizer, load.tokenizer), load.place.folder
        binding, allowed, moved = await self._mismatches(load)
        binding_settings, allowed_settings = self._other_settings(load)
        explained = await by_cause(*sides, binding, moved, folder)
        faults = [found for found in explained if found.parts != [TIE]]
        if moved and not any(found.aspect == "ids" for found in faults):
            faults.append(moved_token(*sides, moved))
        leftovers = [found for found in explained if found.parts == [TIE]]
        leftovers += await by_cause(*sides, allowed, moved, folder)
        return [*faults, *binding_settings.values()], [*leftovers, *allowed_settings.values()]

    async def _mismatches(self, load: Load) -> tuple[list[Mismatch], list[Mismatch], Moved]:
        """Those that break the promise, those that it allows, and the tokens whose ids differ."""
        found, moved = await find_mismatches(self.reference.tokenizer, load.tokenizer, self.texts)
        allowed = [mismatch for mismatch in found if self._allows(mismatch, load)]
        return [mismatch for mismatch in found if not self._allows(mismatch, load)], allowed, moved

    def _allows(self, mismatch: Mismatch, load: Load) -> bool:
        """Some differences under another build than the reference's are not worth giving up the class."""
        trial, before, after = mismatch
        if load.build == self.reference.build:
            return False
        if trial.aspect == "decoding" and load.traits.is_python and before.text and after.text:
            return "".join(before.text.split()) == "".join(after.text.split())
        if trial.aspect == "pair":
            return not self.keeps_pairs
        return trial.aspect == "special tokens" and before.ids == []

    def _other_settings(self, load: Load) -> tuple[dict[str, Difference], dict[str, Difference]]:
        """By key: those that break the promise, and those that this build had before any edit."""
        original = next(original for original in self.originals if original.build == load.build)
        wanted, found, earlier = (settings_of(side) for side in (self.reference, load, original))
        is_other_build = load.build != self.reference.build
        del wanted["clean_up_tokenization_spaces"]  # its effect shows in decoding
        if is_other_build:  # releases disagree on which further tokens are special
            del wanted["all_special_tokens"]
        binding: dict[str, Difference] = {}
        allowed: dict[str, Difference] = {}
        for key in (key for key, value in wanted.items() if found[key] != value):
            side = binding if original.error or found[key] != earlier[key] else allowed
            before, after = _shown(wanted[key]), _shown(found[key])
            side[key] = Difference("setting", "class", f"another {key}", key, before, after)
        if (was_random := self.reference.tokenizer.about.is_random) != load.tokenizer.about.is_random:
            # Only freezing keeps dropout, and Whisper cannot be frozen. Training saw the fixed split too.
            side = allowed if was_random and is_other_build and load.traits.needs_class else binding
            side["dropout"] = other_randomness(self.reference.tokenizer, load.tokenizer)
        return binding, allowed


async def proof_texts(files: Files, load: Load, user_texts: Sequence[str]) -> TextSet:
    texts = texts_for(read_settings(files), user_texts)
    return texts._replace(built_in=[*texts.built_in, *await _vocabulary_texts(load.tokenizer)])


async def _vocabulary_texts(tokenizer: LoadedTokenizer) -> list[Text]:
    """Texts made of its own pieces. The built-in ones hardly touch a vocabulary for proteins, say."""
    size, draw = max(tokenizer.about.ordinary_tokens or 1, 1), random.Random(0)
    runs = (tuple(draw.choices(range(size), k=_PIECES_A_TEXT)) for _ in range(_PIECE_TEXTS))
    decoded = await tokenizer.run([Trial("decoding", "", "", ("decode", ids, True, True)) for ids in runs])
    return [_CHARACTERS, *(Text("own pieces", result.text) for result in decoded if result.text)]


def takes_pairs(files: Files) -> bool | None:
    """Whether the model is given pairs of texts. None if config.json does not say, as for a bare encoder."""
    with suppress(UnreadableError):
        config = document(files, names.MODEL_CONFIG)
        model = read_model_file(config)
        if model.takes_pairs or (model.may_generate and as_list(config.get("architectures"))):
            return model.takes_pairs
    return None


def has_processor(files: Files) -> bool:
    return any("processor_config" in name for name in files)


async def try_processors(
    originals: Sequence[Load], loads: Sequence[Load]
) -> tuple[list[str], list[BuildDifference]]:
    """Where AutoProcessor gives a processor, and where it did and no longer does."""
    kept, lost = [], []
    for original, load in zip(originals, loads, strict=True):
        if after := await processor_class(load):
            kept.append(f"{after} under {load.build.label}")
        elif before := await processor_class(original):
            gone = Difference("processor", "class", "it no longer loads", "AutoProcessor", before, "none")
            lost.append(_under(load, gone))
    return kept, lost


def _may_be_tie(mismatch: Mismatch) -> bool:
    """The same pieces in another order have the same score."""
    before, after = mismatch.before.ids, mismatch.after.ids
    return before != after and Counter(before) == Counter(after)


def settings_of(load: Load) -> dict[str, object]:
    traits = load.traits
    return traits.settings | {"all_special_tokens": sorted(traits.special), "text_target": traits.target_ids}


def _shown(value: object) -> list[str] | str:
    return list(map(str, value)) if isinstance(value, list) else str(value)


def _under(load: Load, difference: Difference) -> BuildDifference:
    return BuildDifference(**asdict(difference), transformers=load.build.label)
