"""Repairs one tokenizer, and proves the repair by real loads."""

import asyncio
import json
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tokcensus.builds.environments import Build
from tokcensus.builds.workers import Limits, WorkerPool
from tokcensus.compare.doubts import REMOTE_CODE, find_doubts
from tokcensus.compare.loaded import CutOffError, Trial, encoding
from tokcensus.compare.samples import PAIRS, texts_for
from tokcensus.compare.texts import Text
from tokcensus.escaping import shortened
from tokcensus.files import names
from tokcensus.fix.choosing import Choice, choose_reference
from tokcensus.fix.edits import GENERIC_CLASS, INDEX_ABOVE, Edit, Files, applied
from tokcensus.fix.examining import Examiner
from tokcensus.fix.explaining import costs_of_freezing, why_it_does_not_load, why_no_edit_serves
from tokcensus.fix.losses import lost_text, lost_tokens
from tokcensus.fix.matching import CLEAN_UPS, Reference, keep_token_types
from tokcensus.fix.outcome import Repair
from tokcensus.fix.own_texts import own_texts
from tokcensus.fix.pairs import takes_pairs
from tokcensus.fix.proof import Standard, try_processors
from tokcensus.fix.search import Search
from tokcensus.fix.sources import Subject
from tokcensus.fix.trial_loader import Load, TrialLoader, in_file
from tokcensus.fix.unsafe_mends import GENERATION_CODES, RESTORES_TOKENS


@dataclass(frozen=True)
class FixOptions:
    is_unsafe: bool = False
    # The label of a build.
    reference: str | None = None
    texts: Sequence[str] = ()


def repair_all(subjects: Sequence[Subject], builds: Sequence[Build], wishes: FixOptions) -> Iterator[Repair]:
    with tempfile.TemporaryDirectory(prefix="tokcensus-") as scratch, asyncio.Runner() as runner:
        crew = WorkerPool(Path(scratch), Limits())
        try:
            for subject in subjects:
                bench = TrialLoader(crew, builds, subject)
                yield runner.run(_Repairer(subject, bench, wishes).run())
                bench.clear("default", "reference")
        finally:
            runner.run(crew.stop())


class _Repairer:
    def __init__(self, subject: Subject, bench: TrialLoader, wishes: FixOptions) -> None:
        self._subject, self._bench, self._wishes = subject, bench, wishes
        self._examiner = Examiner(subject)
        self._as_saved: Sequence[Load] = ()

    async def run(self) -> Repair:
        try:
            repair = await self._repair()
        except CutOffError as error:
            repair = Repair(self._subject, "failed", f"a load was cut off: {error}")
        if self._examiner.parsed(repair.files).config.has_remote_code:
            remote = "The folder names code of its own, and fix neither runs it nor copies it."
            repair.caveat = " ".join(filter(None, (repair.caveat, remote)))
        repair.checked = self._examiner.check(repair.files)
        return repair

    async def _repair(self) -> Repair:
        files = self._subject.files
        if doubt := find_doubts(files, None, has_remote_code=False).always:
            return Repair(self._subject, "unchecked", doubt)
        originals = self._as_saved = await self._bench.load(files, "reference")
        # It may well work there, so the other release must not become the reference.
        if unknown := [load for load in originals if load.held.about.outcome == "unknown"]:
            return Repair(self._subject, "unchecked", why_it_does_not_load(unknown))
        choice = self._choose(originals, files)
        standard = await self._standard(originals, choice, files) if choice else None
        mends = self._examiner.safe_edits(is_provable=choice is not None)
        if self._wishes.is_unsafe:
            mends = await self._with_unsafe_edits(mends, standard)
        if choice and standard and not any(edit.is_unsafe or edit.code == RESTORES_TOKENS for edit in mends):
            return await self._keep(standard, choice, [], mends)

        # There is nothing to keep, or a change is meant. So the mended folder sets the standard.
        mended = applied(files, mends)
        intended = (
            (await standard.prove(await self._under_reference(standard, mended))).faults if standard else []
        )
        loads = await self._bench.load(mended, "reference") if mends else originals
        new_choice = self._choose(loads, self._examiner.readable(mends), choice)
        if new_choice is None:
            return self._broken(loads)
        if choice is None:
            reason = (
                f"{new_choice.reason}, once mended. As saved it does not work there, so nothing came before"
            )
            new_choice = new_choice._replace(reason=reason)
        repair = await self._keep(await self._standard(loads, new_choice, mended), new_choice, mends, [])
        if repair.status == "failed" and (edits := [edit for edit in mends if edit.code in GENERATION_CODES]):
            return replace(repair, status="partial", edits=edits)
        return replace(repair, intended=intended)

    async def _under_reference(self, standard: Standard, files: Files) -> list[Load]:
        return [load for load in await self._bench.load(files) if load.build == standard.reference.build]

    async def _with_unsafe_edits(self, mends: list[Edit], standard: Standard | None) -> list[Edit]:
        """An edit of tokenizer.json that the class passes over takes effect once the pipeline is frozen."""
        edits = self._examiner.unsafe_edits(mends)
        left = self._examiner.unsafe_codes(edits)
        if not (left and standard and (reference := await self._describe(standard.reference)).can_freeze):
            return edits
        frozen = await Search(self._bench, standard, self._subject.files).frozen(mends, reference)
        on_frozen = edits if frozen.proof.faults else self._examiner.unsafe_edits(frozen.edits)
        return on_frozen if any(edit.code in left for edit in on_frozen) else edits

    async def _keep(self, standard: Standard, choice: Choice, made: list[Edit], mends: list[Edit]) -> Repair:
        """The standard's loads are of the folder with the edits that are `made`."""
        reference = await self._describe(standard.reference)
        types = keep_token_types(reference, standard.originals)
        search = Search(self._bench, standard, applied(self._subject.files, made))
        attempt = await search.run([*mends, types] if types and self._wishes.is_unsafe else mends, reference)
        repair = Repair(self._subject, "sound", reference=choice, text_count=len(standard.texts))
        repair.builds = [load.build.label for load in attempt.loads]
        repair.libraries = [load.build.tokenizers for load in attempt.loads]
        repair.faults, repair.leftovers = attempt.proof
        repair.edits = [*made, *attempt.edits]
        if not repair.faults and not self._wishes.is_unsafe:
            repair.offers = [types.summary] if types and keep_token_types(reference, attempt.loads) else []
            if len(repair.edits) == 1 and repair.edits[0] in CLEAN_UPS:
                # No id is at stake, and version 5 dropped that clean-up on purpose.
                repair.offers.append(repair.edits.pop().summary)
                repair.leftovers = [gap for gaps in await standard.prove(standard.originals) for gap in gaps]
        if not (repair.faults or standard.keeps_pairs) and self._may_need_pairs(repair, reference):
            return await self._keep(replace(standard, keeps_pairs=True), choice, made, mends)
        if not repair.faults and repair.edits and self._may_have_processor():
            repair.processors, repair.faults = await try_processors(
                self._bench, self._as_saved, attempt.loads
            )
        if repair.faults:
            others = [load.build.label for load in standard.originals if not load.trouble]
            others.remove(choice.transformers)
            reason = why_no_edit_serves(reference, attempt.loads, others)
            return Repair(self._subject, "failed", reason, choice, faults=repair.faults)
        if objection := await self._objection(repair, standard, attempt.loads):
            return Repair(self._subject, "failed", objection, choice)
        return self._with_costs(replace(repair, status="repaired"), attempt.loads) if repair.edits else repair

    def _may_need_pairs(self, repair: Repair, reference: Reference) -> bool:
        """A BERT-like tokenizer whose config does not say is held to its pairs, once it is edited at all."""
        has_other_pairs = any(gap.aspect == "pair" for gap in repair.leftovers)
        is_open = takes_pairs(self._subject.files) is None and reference.has_pair_types
        return is_open and has_other_pairs and bool(repair.edits)

    async def _objection(self, repair: Repair, standard: Standard, loads: Sequence[Load]) -> str | None:
        """Why a folder that keeps the promise is not to be called sound or repaired all the same."""
        parsed = self._examiner.parsed(self._examiner.readable(repair.edits))
        if lost := await lost_tokens(parsed, loads):
            return lost
        if INDEX_ABOVE in repair.changed_names and not self._subject.has_index_within:
            return f"model_index.json must then name {GENERIC_CLASS}, so run fix on the pipeline's folder"
        if not repair.edits or not (loss := await self._lost_text(repair, standard)):
            return None
        if self._wishes.is_unsafe:
            repair.edits = [edit if edit.code else edit._replace(is_unsafe=True) for edit in repair.edits]
            repair.caveat = f"{loss}, and so does every release after this repair."
            return None
        return f"{loss}, and the repair would pass that on. If the model was trained so, pass --unsafe"

    async def _lost_text(self, repair: Repair, standard: Standard) -> str | None:
        """The files are shown to keep a text by tokenizer.json, or failing that by the other builds."""
        reference = standard.reference
        others = [load.held for load in standard.originals if load is not reference and not load.trouble]
        if (file := await in_file(reference)).loads:
            is_overwritten = names.TOKENIZER_JSON in repair.changed_names
            witnesses = [[file]] if is_overwritten else [[file, other] for other in others]
        else:
            witnesses = [[other] for other in others]
        for group in witnesses:
            if found := await lost_text(reference.held, group, standard.texts):
                text, back = (json.dumps(shortened(side, 60), ensure_ascii=False) for side in found)
                return f"{reference.build.label} loses text that the files keep: {text} comes back as {back}"
        return None

    def _with_costs(self, repair: Repair, loads: Sequence[Load]) -> Repair:
        losers = [
            before
            for before, after in zip(self._as_saved, loads, strict=True)
            if not before.trouble and after.is_generic and not before.is_generic
        ]
        if not losers:
            return repair
        methods = (method for load in losers for method in load.traits.own_methods)
        costs = costs_of_freezing(losers[-1].held.about.loaded_class or "", methods)
        return replace(repair, keeps_class=False, costs=costs)

    def _choose(self, loads: Sequence[Load], files: Files, earlier: Choice | None = None) -> Choice | None:
        working = [load.build.label for load in loads if not load.trouble]
        if earlier:
            return earlier if earlier.transformers in working else None
        era = self._examiner.check(files)["save_era"]
        return choose_reference(working, era, files, self._wishes.reference)

    async def _standard(self, loads: Sequence[Load], choice: Choice, files: Files) -> Standard:
        reference = next(load for load in loads if load.build.label == choice.transformers)
        texts = texts_for(self._examiner.parsed(files), self._wishes.texts)
        return Standard(
            reference, loads, [*texts, *await own_texts(reference.held)], takes_pairs(files) is True
        )

    async def _describe(self, load: Load) -> Reference:
        pair = Trial("pair", "pairs", "", ("encode", *PAIRS[0]))
        empty, paired = await load.held.run([encoding(Text("empty", "")), pair])
        pipeline, file_pipeline = await self._bench.pipelines(load)
        return Reference(
            loaded_class=load.held.about.loaded_class or "",
            traits=load.traits,
            frame=empty.tokens or [],
            has_pair_types=len(empty.tokens or ()) > 1 and any(paired.types or ()),
            pipeline=pipeline,
            file_pipeline=file_pipeline,
            may_fix_language=self._wishes.is_unsafe,
            component=self._subject.component,
        )

    def _may_have_processor(self) -> bool:
        return any("processor_config" in name for name in self._subject.files)

    def _broken(self, loads: Sequence[Load]) -> Repair:
        reason = why_it_does_not_load(loads)
        if self._examiner.parsed(self._subject.files).config.has_remote_code:
            return Repair(self._subject, "unchecked", f"{REMOTE_CODE}; {reason}")
        if self._subject.lookalikes:
            reason += (
                f". transformers may be misled by the name of {self._subject.lookalikes[0]}; rename that"
            )
        return Repair(self._subject, "broken", reason)
