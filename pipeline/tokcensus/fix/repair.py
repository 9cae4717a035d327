"""Repairs one tokenizer, and proves the repair by real loads."""

from collections.abc import Sequence
from dataclasses import replace

from tokcensus.builds.environments import Build
from tokcensus.checking.result import CheckedTokenizer
from tokcensus.comparison.doubts import REMOTE_CODE, find_doubts
from tokcensus.comparison.files import read_settings
from tokcensus.comparison.loaded import CutOffError
from tokcensus.comparison.results import FolderResult
from tokcensus.escaping import shortened
from tokcensus.files import names
from tokcensus.fix.diffs import file_diff
from tokcensus.fix.edits import GENERIC_CLASS, INDEX_ABOVE, Edit, Files, applied, changed_names
from tokcensus.fix.findings import FileFindings, edit_for
from tokcensus.fix.losses import costs_of_freezing, lost_text, lost_tokens
from tokcensus.fix.matching import CLEAN_UPS, keep_token_types
from tokcensus.fix.options import FixOptions, in_order
from tokcensus.fix.proof import Baseline, has_processor, proof_texts, takes_pairs, try_processors
from tokcensus.fix.reasons import changed_keys
from tokcensus.fix.reference import choose_reference
from tokcensus.fix.resaving import Resaver
from tokcensus.fix.result import (
    BuildDifference,
    EditSummary,
    FixedTokenizer,
    Proof,
    ReferenceBuild,
    Repair,
    Status,
)
from tokcensus.fix.search import Search
from tokcensus.fix.sources import SourceFolder
from tokcensus.fix.trial_loader import Load, TrialLoader
from tokcensus.fix.unsafe_edits import GENERATION_CODES, RESTORES_TOKENS

_Outcome = tuple[FixedTokenizer, list[Edit]]


def new_result(
    source: SourceFolder, builds: Sequence[Build], status: Status, reason: str | None
) -> FixedTokenizer:
    where = source.where
    return FixedTokenizer(
        repo_id=where.repo.repo_id,
        subfolder=where.subfolder,
        revision=where.repo.revision,
        status=status,
        reason=reason,
        proof=Proof([build.label for build in builds], [build.tokenizers for build in builds]),
    )


class Repairer:
    def __init__(
        self,
        source: SourceFolder,
        checked: CheckedTokenizer,
        loader: TrialLoader,
        options: FixOptions,
        targets: Sequence[Build],
    ) -> None:
        """`checked` is what the rules that read files say of the folder as saved.

        `targets` are those to load under, in order. Each other target of the options loads it as one of them.
        """
        self._targets, self._references = targets, list[Build]()
        self._source, self._loader, self._options = source, loader, options
        self._findings = FileFindings(source, checked)
        self._as_saved: Sequence[Load] = ()

    async def run(self) -> tuple[Repair, FolderResult | None]:
        """The repair, which has no findings yet, and the loads of its files for `check`."""
        saved, loads = self._source.files, None
        try:
            result, edits = await self._repair()
            files = applied(saved, edits)
            ends = self._loader.builds[0], self._loader.builds[-1]
            loads = await self._loader.observe(files, ends) if self._as_saved else None
        except CutOffError as error:
            (result, edits), files = self._unedited("failed", f"a load was cut off: {error}"), saved
        if read_settings(files).config.has_remote_code:
            remote = "The folder names code of its own, and fix neither runs it nor copies it."
            result.caveat = " ".join(filter(None, (result.caveat, remote)))
        result.edits = [EditSummary(edit.summary, edit.code, edit.is_unsafe) for edit in edits]
        reference = result.reference.transformers if result.reference else None
        result.changed_keys = changed_keys(saved, edits, reference)
        result.diffs = {n: file_diff(n, saved.get(n), files[n]) for n in changed_names(saved, files)}
        return Repair(self._source, files, result), loads

    def lasting_load_failures(self, result: FixedTokenizer) -> dict[Build, BuildDifference]:
        """The faults of the proof, if each is a load that fails both as saved and as edited."""
        failing = {load.build.label: load.build for load in self._as_saved if load.error}
        are_all = all(one.aspect == "load" and one.transformers in failing for one in result.faults)
        return {failing[one.transformers]: one for one in result.faults} if are_all else {}

    async def _repair(self) -> _Outcome:
        files = self._source.files
        if doubt := find_doubts(files, None, has_remote_code=False).always:
            return self._unedited("unchecked", doubt)
        loads = self._as_saved = await self._loader.load(files, form="reference")
        # It may well work there, so the other release must not become the reference.
        if unknown := [load for load in loads if load.tokenizer.about.outcome == "unknown"]:
            return self._unedited("unchecked", _load_errors(unknown))
        reference = self._choose(loads, files)
        baseline = await self._baseline(files, reference) if reference else None
        edits = await self._with_config_edit(self._findings.safe_edits(has_reference=bool(reference)))
        if self._options.is_unsafe:
            edits = await self._with_unsafe_edits(edits, baseline)
        if reference and baseline and not any(e.is_unsafe or e.code == RESTORES_TOKENS for e in edits):
            return await self._match(baseline, reference, [], edits)

        # It does not work as saved, or the edits change it on purpose. So the edited folder is the baseline.
        edited, intended = applied(files, edits), list[BuildDifference]()
        if baseline:
            intended, _ = await baseline.prove(await self._loader.load(edited, [baseline.reference.build]))
        loads = await self._loader.load(edited, form="reference")
        if reference is None and (reference := self._choose(loads, self._readable(edits))):
            reference.reason += ", once edited. As saved it does not work there, so nothing came before"
        if reference is None or reference.transformers not in _working(loads):
            return self._broken(loads)
        result, all_edits = await self._match(await self._baseline(edited, reference), reference, edits, [])
        if result.status == "failed" and (of_model := [e for e in edits if e.code in GENERATION_CODES]):
            result.status = "partial"
            return result, of_model
        result.intended = intended
        return result, all_edits

    async def _with_config_edit(self, edits: list[Edit]) -> list[Edit]:
        """Only a load shows which values of config.json a build refuses."""
        if not any(load.error for load in self._as_saved):
            return edits
        loads = await self._loader.load(applied(self._source.files, edits))
        refused = [value for load in loads for value in load.tokenizer.about.refused_values]
        return [*edits, edit_for("BAD_CONFIG_VALUE", refused)] if refused else edits

    async def _with_unsafe_edits(self, safe: list[Edit], baseline: Baseline | None) -> list[Edit]:
        """Freezes the pipeline first, if the class would ignore an edit of tokenizer.json."""
        edits = self._findings.unsafe_edits(safe)
        left = self._findings.unsafe_codes(edits)
        frozen = (
            await self._search(baseline, self._resaver(baseline)).frozen(safe) if left and baseline else None
        )
        on_frozen = self._findings.unsafe_edits(frozen.edits) if frozen and not frozen.faults else []
        return on_frozen if any(edit.code in left for edit in on_frozen) else edits

    async def _match(
        self, baseline: Baseline, reference: ReferenceBuild, made: list[Edit], to_try: list[Edit]
    ) -> _Outcome:
        """Finds the edits with which every build behaves as the baseline, whose files have those `made`."""
        is_unsafe, traits = self._options.is_unsafe, baseline.reference.traits
        types = keep_token_types(traits, baseline.originals)
        resaver = self._resaver(baseline)
        attempt = await self._search(baseline, resaver).run(
            [*to_try, types] if types and is_unsafe else to_try
        )
        edits, loads, faults = [*made, *attempt.edits], attempt.loads, attempt.faults
        result, _ = self._unedited("sound", None, reference)
        result.leftovers, result.proof.texts = attempt.leftovers, baseline.texts.size
        if not faults and not is_unsafe:
            result.offers = [types.summary] if types and keep_token_types(traits, loads) else []
            if len(edits) == 1 and edits[0] in CLEAN_UPS:
                # No id is at stake, and version 5 dropped that clean-up on purpose.
                result.offers.append(edits.pop().summary)
                result.leftovers = [
                    found for kind in await baseline.prove(baseline.originals) for found in kind
                ]
        # Where config.json does not say, a BERT-like tokenizer that is edited anyway must keep its pairs.
        may_take_pairs = traits.has_pair_types and takes_pairs(self._source.files) is None
        has_other_pairs = any(found.aspect == "pair" for found in result.leftovers)
        if edits and may_take_pairs and has_other_pairs and not (faults or baseline.keeps_pairs):
            return await self._match(replace(baseline, keeps_pairs=True), reference, made, to_try)
        if edits and not faults and has_processor(self._source.files):
            result.proof.processors, faults = await try_processors(self._as_saved, loads)
        if faults:
            result, _ = self._unedited("failed", _why_no_repair(baseline, loads, is_unsafe), reference)
            result.faults = faults
            return result, []
        result, edits = await self._weigh_losses(result, edits, baseline, loads)
        if result.status == "repaired":
            result.lost_on_saving = await resaver.losses(applied(self._source.files, edits))
            result.survives_saving = not result.lost_on_saving
        return result, edits

    async def _weigh_losses(
        self, result: FixedTokenizer, edits: list[Edit], baseline: Baseline, loads: Sequence[Load]
    ) -> _Outcome:
        """Refuses edits that pass the proof and still lose something, and lists what freezing costs."""
        saved, readable = self._source.files, self._readable(edits)
        changed = changed_names(saved, applied(saved, edits))
        rows = self._findings.check(readable).model_vocab_size
        refusal = await lost_tokens(read_settings(readable), rows, loads)
        if not refusal and INDEX_ABOVE in changed and not self._source.is_index_in_target:
            refusal = f"model_index.json must then name {GENERIC_CLASS}, so run fix on the pipeline's folder"
        if edits and not refusal:
            in_file = await self._loader.tokenizer_json(baseline.reference)
            loss = await lost_text(baseline, in_file, is_file_edited=names.TOKENIZER_JSON in changed)
            if loss and self._options.is_unsafe:
                edits = [edit if edit.code else edit._replace(is_unsafe=True) for edit in edits]
                result.caveat = f"{loss}, and so does every release after this repair."
            elif loss:
                refusal = (
                    f"{loss}, and the repair would pass that on. If the model was trained so, pass --unsafe"
                )
        if refusal:
            return self._unedited("failed", refusal, result.reference)
        if edits:
            result.status = "repaired"
            result.costs = await costs_of_freezing(self._loader, baseline.reference, self._as_saved, loads)
            result.keeps_class = not result.costs
        return result, edits

    def _readable(self, edits: list[Edit]) -> Files:
        """The files with only those edits that let them be read, so that they still show what saved them."""
        return applied(self._source.files, (edit for edit in edits if edit.code == "UNREADABLE"))

    def _choose(self, loads: Sequence[Load], files: Files) -> ReferenceBuild | None:
        options, save_era = self._options, self._findings.check(files).save_era
        return choose_reference(_working(loads), options.pair, options.reference, save_era, files)

    async def _baseline(self, files: Files, reference: ReferenceBuild) -> Baseline:
        """From here on, only the reference and the targets are loaded."""
        build = next(build for build in self._loader.builds if build.label == reference.transformers)
        self._references, self._loader.builds = [build], in_order([build, *self._targets])
        self._as_saved = [load for load in self._as_saved if load.build in self._loader.builds]
        loads = await self._loader.load(files, form="reference")
        load = next(load for load in loads if load.build == build)
        texts = await proof_texts(files, load, self._options.texts)
        return Baseline(files, loads, load, texts, keeps_pairs=takes_pairs(files) is True)

    def _resaver(self, baseline: Baseline) -> Resaver:
        return Resaver(self._loader, baseline, self._targets)

    def _search(self, baseline: Baseline, resaver: Resaver) -> Search:
        return Search(self._loader, baseline, resaver, self._source.component, self._options.is_unsafe)

    def _broken(self, loads: Sequence[Load]) -> _Outcome:
        reason, lookalikes = _load_errors(loads), self._source.lookalikes
        if read_settings(self._source.files).config.has_remote_code:
            return self._unedited("unchecked", f"{REMOTE_CODE}; {reason}")
        hint = (
            f". transformers may be misled by the name of {lookalikes[0]}; rename that" if lookalikes else ""
        )
        return self._unedited("broken", reason + hint)

    def _unedited(
        self, status: Status, reason: str | None, reference: ReferenceBuild | None = None
    ) -> _Outcome:
        result = new_result(
            self._source, in_order([*self._references, *self._options.targets]), status, reason
        )
        result.reference = reference
        return result, []


def _working(loads: Sequence[Load]) -> list[str]:
    return [load.build.label for load in loads if not load.error]


def _load_errors(loads: Sequence[Load]) -> str:
    return "; ".join(
        f"under {load.build.label}, {shortened(load.error, 160)}" for load in loads if load.error
    )


def _why_no_repair(baseline: Baseline, loads: Sequence[Load], is_unsafe: bool) -> str:
    """`loads` are those of the last attempt."""
    reference = baseline.reference
    if reference.traits.needs_class:
        obstacle = f"speech recognition does not run without {reference.class_name}"
    elif reference.tokenizer.about.pipeline is None:
        obstacle = f"{reference.class_name} has no pipeline to freeze"
    elif reference.traits.switches_language and not is_unsafe:
        obstacle = "a frozen pipeline would ignore src_lang. If one language is enough, pass --unsafe"
    elif forced := next((load for load in loads if not (load.error or load.is_generic)), None):
        obstacle = (
            f"{forced.build.label} picks {forced.tokenizer.about.loaded_class} whatever the files say. "
            f"Load it with {GENERIC_CLASS}, and not with AutoTokenizer"
        )
    else:
        obstacle = "a frozen pipeline differs too"
    if others := [label for label in _working(baseline.originals) if label != reference.build.label]:
        obstacle += f". If the model does as well with the ids of {others[-1]}, try --reference {others[-1]}"
    return f"no setting is enough, and {obstacle}"
