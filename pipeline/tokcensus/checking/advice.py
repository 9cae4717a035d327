"""Fits each remedy to the folder at hand, and gives exact steps for what no edit of its files can repair."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tokcensus.checking.donors import Donor, find_donor
from tokcensus.checking.nearest_causes import nearest_steps
from tokcensus.checking.result import CheckedTokenizer, Finding
from tokcensus.files import names
from tokcensus.files.json_text import is_lfs_pointer
from tokcensus.hub.upload_command import NO_OWNER, upload_command
from tokcensus.sources.target import Location

if TYPE_CHECKING:
    from tokcensus.query.survey import Survey

# The folder that advice on a Hub repo writes to.
SUGGESTED_OUT = "repaired"


def with_advice(
    result: CheckedTokenizer, where: Location, files: Mapping[str, bytes], survey: Survey | None
) -> CheckedTokenizer:
    """Fills in the `steps` of each finding, and the `donor`."""
    nearest = {finding.code: nearest_steps(finding, result, where) for finding in result.findings}
    lacking = {
        finding.code: [] if nearest[finding.code] else _files_to_copy(finding, result.files)
        for finding in result.findings
    }
    donor = find_donor(where.repo, files, result, survey) if any(lacking.values()) else None
    findings = []
    for finding in result.findings:
        copied = lacking[finding.code]
        has_pointer = any(is_lfs_pointer(files.get(seen.file or "", b"")) for seen in finding.evidence)
        steps = nearest[finding.code] or (
            _copying_steps(copied, has_pointer, result, where, donor)
            if copied
            else _model_steps(finding, result, where)
        )
        remedy = " ".join(steps) or _with_missing_files(finding, result.files)
        findings.append(replace(finding, remedy=remedy, steps=steps))
    return replace(result, findings=findings, donor=donor and donor.repo_id)


def _files_to_copy(finding: Finding, files: list[str]) -> list[str]:
    at_fault = [seen.file for seen in finding.evidence if seen.file]
    absent = [name for name in (names.TOKENIZER_JSON, *names.SETTINGS_FILES[:2]) if name not in files]
    if names.TOKENIZER_CONFIG in files:  # another model's special tokens must not overrule its own
        absent = [name for name in absent if name == names.TOKENIZER_JSON]
    match finding.code:
        # A vocab.txt or vocab.json that the class does not read calls for another class, and not for files.
        case "NO_VOCABULARY" if finding.evidence[0].found not in (names.VOCAB_TXT, names.VOCAB_JSON):
            return list(dict.fromkeys([*at_fault, *absent]))
        case "STUB_VOCABULARY":
            return list(dict.fromkeys([*at_fault, names.TOKENIZER_JSON, *names.SETTINGS_FILES[:2]]))
        case "BAD_MERGES":
            return [names.MERGES, names.VOCAB_JSON]
        case "UNREADABLE" if not finding.fix:
            return [name for name in at_fault if name in names.DEFINING_FILES]
    return []


def _copying_steps(
    copied: list[str], has_pointer: bool, result: CheckedTokenizer, where: Location, donor: Donor | None
) -> list[str]:
    folder = shlex.quote(SUGGESTED_OUT if where.hub_name else where.typed)
    steps = []
    if has_pointer and not where.hub_name:
        steps.append("If the folder is in a git clone, run `git lfs pull` there, and skip the rest.")
    if donor:
        steps.append(f"Make sure that the model was trained from {donor.repo_id}, which {donor.basis}.")
    else:
        steps.append(
            "Find BASE, the repo that the model was trained from: no file here names it. "
            "Its model card may, and --store looks in a crawl."
        )
    if replaced := [name for name in copied if name in result.files and not where.hub_name]:
        steps.append(
            f"Move {', '.join(replaced)} out of the folder. Keep a copy, for any tokens that it lists."
        )
    available = [
        name for name in copied if donor is None or donor.files is None or name in donor.files
    ] or copied
    command = ["hf", "download", donor.repo_id if donor else "BASE"]
    command += ["--revision", donor.revision] if donor and donor.revision else []
    command += (word for name in available for word in ("--include", name))
    steps.append(f"Run `{shlex.join(command)} --local-dir {folder}`.")
    if where.hub_name:
        upload = upload_command(where.hub_name, where.ref, [SUGGESTED_OUT, where.subfolder or "."])
        steps.append(f"Run `{upload}`." if upload else f"{NO_OWNER.format(name=where.hub_name)}.")
    target = shlex.quote(where.hub_spec or where.typed)
    kept = " Keep added_tokens.json, which records the added tokens." * (names.ADDED_TOKENS in result.files)
    return [
        *steps,
        f"Run `tokcensus fix {target}`.{kept} "
        "Tokens that training added, and that no file here lists, must be added again.",
    ]


def _model_steps(finding: Finding, result: CheckedTokenizer, where: Location) -> list[str]:
    folder = repr(where.hub_name or where.typed)
    is_donut = result.family == "donut"
    match finding.code:
        case "ID_BEYOND_VOCAB":
            seen = finding.evidence[0]
            resize = f"model.{'decoder.' * is_donut}resize_token_embeddings({seen.expected})"
            return [
                f"Make sure that this is the tokenizer that the model was trained with: "
                f"it has {seen.expected} ids, and config.json gives {seen.found} rows.",
                f"Load the model from {folder} with the class that config.json names, and call `{resize}`"
                + (f" and set `model.config.decoder.vocab_size = {seen.expected}`." if is_donut else "."),
                "Save it with `model.save_pretrained`. "
                "The new rows are untrained, so fine-tune before you use their tokens.",
            ]
        case "DONUT_TAGS_NOT_SAVED":
            return [
                "If you still have the processor that training used, save it beside the model with "
                "`processor.save_pretrained`, and skip the rest. The base model's lacks your tags.",
                f"Load the processor from {folder}, and run the part of your training script that adds "
                "the tags, on the same labels in the same order.",
                f"Save it only if `len(processor.tokenizer)` is then {result.model_vocab_size}.",
            ]
    return []


def _with_missing_files(finding: Finding, files: list[str]) -> str:
    """The remedy, with a note if the file to edit does not exist yet."""
    remedy, absent = finding.remedy, {seen.file for seen in finding.evidence}.difference(files)
    if names.TOKENIZER_JSON in absent:
        remedy += " There is no tokenizer.json yet; `save_pretrained` writes one."
    if names.TOKENIZER_CONFIG in absent:
        remedy += " There is no tokenizer_config.json yet; create it for that setting."
    return remedy
