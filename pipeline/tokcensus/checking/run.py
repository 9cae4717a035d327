"""The whole of `check`: reads the target, loads it, runs the rules, adds advice and gives the verdict."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import asdict, replace

from tokcensus.builds.specs import DEFAULT_BUILDS
from tokcensus.checking.advice import with_advice
from tokcensus.checking.bases import base_row, compare_with_bases
from tokcensus.checking.labels import Labels, coverage, read_labels
from tokcensus.checking.loads import RealLoads
from tokcensus.checking.result import CheckedTokenizer, CheckResult, Prevalence, Verdict
from tokcensus.checking.rules import check_folders
from tokcensus.errors import TokcensusError
from tokcensus.files import names
from tokcensus.query.catalog import known_code
from tokcensus.sources.target import Target, read_one_tokenizer, read_target

if TYPE_CHECKING:
    from tokcensus.query.survey import Survey


@dataclass(frozen=True, kw_only=True)
class CheckOptions:
    # None stands for the default builds, and an empty list for no loads.
    specs: Sequence[str] | None = None
    packages: Sequence[str] = ()
    base: str | None = None
    ignored: Sequence[str] = ()
    like: Path | None = None
    is_strict: bool = False
    # A folder that could not be loaded gets no pass, even under the default builds.
    requires_loads: bool = False


def check_target(
    typed: str, options: CheckOptions, open_survey: Callable[[], Survey | None] = lambda: None
) -> CheckResult:
    """Checks every tokenizer of the target. `open_survey` is called only if there is a finding."""
    ignored = {known_code(code) for words in options.ignored for code in words.replace(",", " ").split()}
    specs = DEFAULT_BUILDS if options.specs is None else options.specs
    if len(specs) > 2:
        raise TokcensusError(f"check compares two builds, not {len(specs)}; `tokcensus verify` takes more")
    if options.base and not specs:
        raise TokcensusError("a base is compared by real loads, so --base does not go with --no-verify")
    labels = read_labels(options.like) if options.like else None
    target = read_target(typed, exact=options.is_strict)
    loads = RealLoads(target, specs, options.packages)
    tokenizers = _checked(target, loads, options.base, labels, open_survey)
    refusal = _refusal(target, tokenizers)
    for one in tokenizers:
        one.ignored = [finding.code for finding in one.findings if finding.code in ignored]
        one.findings = [finding for finding in one.findings if finding.code not in ignored]

    verdict: Verdict = "fails" if _fails(tokenizers, options.is_strict) and not refusal else "passes"
    reason = refusal or (
        _missing_comparison(target, tokenizers, options, loads) if verdict == "passes" else None
    )
    not_loaded = loads.problem and f"nothing was loaded, so only the files were checked: {loads.problem}"
    return CheckResult(
        **asdict(tokenizers[0]),
        verdict="unchecked" if reason else verdict,
        reason=reason,
        target=typed,
        input_notes=list(filter(None, [*target.notes, labels and labels.note, not_loaded])),
        other_tokenizers=tokenizers[1:],
        fix_command=None if _is_single(target) else _fix_command(tokenizers, typed),
    )


def _checked(
    target: Target,
    loads: RealLoads,
    base: str | None,
    labels: Labels | None,
    open_survey: Callable[[], Survey | None],
) -> list[CheckedTokenizer]:
    located = target.folders
    bases = compare_with_bases(
        target, read_one_tokenizer(base, "read the base") if base else None, loads.builds
    )
    checked = check_folders(
        [folder for _, folder in located],
        target.blobs.get,
        [where.hub_name for where, _ in located],
        loads,
        [base_row(key, found) for key, found in bases.items()],
    )
    survey = open_survey() if any(one.findings for one in checked) else None
    tokenizers = []
    for key, ((where, folder), one) in enumerate(zip(located, checked, strict=True)):
        one.repo_id, one.subfolder, one.revision = where.repo.repo_id, where.subfolder, where.repo.revision
        one.base = bases.get(key)
        if folder.reading != "single":  # else nothing is known of the rest of its folder
            one = with_advice(one, where, target.files(folder), survey)
        tokenizers.append(replace(one, like=coverage(labels, one.fields)) if labels else one)
    if survey:
        _add_prevalence(tokenizers, survey)
    return tokenizers


def _is_single(target: Target) -> bool:
    return all(folder.reading == "single" for _, folder in target.folders)


def _refusal(target: Target, tokenizers: Sequence[CheckedTokenizer]) -> str | None:
    """Damage in a folder is a finding about it; a damaged single file leaves nothing to check."""
    unusable = ("OVER_LIMIT", "UNREADABLE") if _is_single(target) else ("OVER_LIMIT",)
    refused = [finding.message for one in tokenizers for finding in one.findings if finding.code in unusable]
    return next(iter([*refused, *(f"{repo.repo_id}: {repo.reason}" for repo in target.unread)]), None)


def _fails(tokenizers: Sequence[CheckedTokenizer], is_strict: bool) -> bool:
    failing = ("error", "warning") if is_strict else ("error",)
    has_flaw = any(one.notes or (one.like and one.like.missing) for one in tokenizers)
    return (is_strict and has_flaw) or any(f.severity in failing for one in tokenizers for f in one.findings)


def _missing_comparison(
    target: Target, tokenizers: Sequence[CheckedTokenizer], options: CheckOptions, loads: RealLoads
) -> str | None:
    """Whoever names the builds or a base, or asks for a strict check, must not get a pass with no load."""
    wants_loads = options.specs is None or bool(options.specs)
    for one in tokenizers:
        is_needed = options.base or (options.is_strict and wants_loads and names.ADAPTER_CONFIG in one.files)
        if is_needed and one.base and one.base.reason:
            return f"it was not compared with its base: {loads.problem or one.base.reason}"
    by_default = options.specs is None and (options.is_strict or options.requires_loads)
    uncompared = next((one for one in tokenizers if not one.is_compared), None)
    if uncompared and (options.specs or (by_default and not _is_single(target))):
        return f"{loads.problem or uncompared.ids_change_reason}. --no-verify checks its files alone"
    return None


def _add_prevalence(tokenizers: Sequence[CheckedTokenizer], survey: Survey) -> None:
    counts, crawl = {row["code"]: row["repos"] for row in survey.lookup("prevalence")}, survey.manifest
    codes = survey.rule_codes
    for finding in (finding for one in tokenizers for finding in one.findings):
        if finding.code in codes:
            finding.prevalence = Prevalence(
                counts.get(finding.code, 0), counts[None], crawl.snapshot_id, crawl.kind
            )


def _fix_command(tokenizers: Sequence[CheckedTokenizer], target: str) -> str | None:
    fixes = {finding.fix for one in tokenizers for finding in one.findings}
    # A note is about a file that transformers would refuse as it is saved.
    has_safe = "safe" in fixes or any(one.notes for one in tokenizers)
    if not has_safe and "unsafe" not in fixes:
        return None
    return shlex.join(["tokcensus", "fix", target, *([] if has_safe else ["--unsafe"])])
