"""The whole of `check`: reads the target, loads it, runs the rules, and adds advice."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import asdict, replace

from tokcensus.checking.advice import with_advice
from tokcensus.checking.labels import Labels, coverage
from tokcensus.checking.result import CheckedTokenizer, CheckResult, Prevalence
from tokcensus.checking.rules import LoadFolders, check_folders
from tokcensus.sources.target import Target

if TYPE_CHECKING:
    from tokcensus.query.survey import Survey


def check_target(
    target: Target, load_folders: LoadFolders, labels: Labels | None, open_survey: Callable[[], Survey | None]
) -> CheckResult:
    """Checks every tokenizer of the target. `open_survey` is called only if there is a finding."""
    located = target.folders
    hub_names = [where.hub_name for where, _ in located]
    checked = check_folders([folder for _, folder in located], target.blobs.get, hub_names, load_folders)
    survey = open_survey() if any(one.findings for one in checked) else None
    tokenizers = []
    for (where, folder), one in zip(located, checked, strict=True):
        one = replace(
            one, repo_id=where.repo.repo_id, subfolder=where.subfolder, revision=where.repo.revision
        )
        if folder.reading != "single":  # else nothing is known of the rest of its folder
            one = with_advice(one, where, target.files(folder), survey)
        tokenizers.append(replace(one, like=coverage(labels, one.fields)) if labels else one)
    if survey:
        _add_prevalence(tokenizers, survey)
    is_single = all(folder.reading == "single" for _, folder in located)
    command = None if is_single else _fix_command(tokenizers, target.typed)
    return CheckResult(**asdict(tokenizers[0]), other_tokenizers=tokenizers[1:], fix_command=command)


def _add_prevalence(tokenizers: Sequence[CheckedTokenizer], survey: Survey) -> None:
    counts, crawl = {row["code"]: row["repos"] for row in survey.lookup("prevalence")}, survey.manifest
    for finding in (finding for one in tokenizers for finding in one.findings):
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
