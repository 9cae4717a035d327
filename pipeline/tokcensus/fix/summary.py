"""A repair as plain data, which is the JSON of `fix` and what its text is made from."""

from __future__ import annotations

from typing import TYPE_CHECKING

import msgspec

from tokcensus.check.advice import with_advice
from tokcensus.fix.diffs import file_diff
from tokcensus.fix.outcome import Repair
from tokcensus.query.sql import Row

if TYPE_CHECKING:
    from tokcensus.query.survey import Survey


def summarize(repair: Repair, survey: Survey | None) -> Row:
    subject, files = repair.subject, repair.files
    checked = with_advice(repair.checked, subject.where, files, survey)
    return {
        "repo_id": subject.where.repo.repo_id,
        "subfolder": subject.where.subfolder,
        "revision": subject.where.repo.revision,
        "status": repair.status,
        "reason": repair.reason,
        "reference": repair.reference and repair.reference._asdict(),
        "edits": [{"summary": e.summary, "code": e.code, "is_unsafe": e.is_unsafe} for e in repair.edits],
        "diffs": {
            name: file_diff(name, subject.files.get(name), files[name]) for name in repair.changed_names
        },
        "keeps_class": repair.keeps_class,
        "costs": repair.costs,
        "proof": {
            "builds": repair.builds,
            "tokenizers": repair.libraries,
            "texts": repair.text_count,
            "processors": repair.processors,
        },
        "faults": msgspec.to_builtins(repair.faults),
        "leftovers": msgspec.to_builtins(repair.leftovers),
        "intended": msgspec.to_builtins(repair.intended),
        "caveat": repair.caveat,
        "offers": repair.offers,
        "findings": checked["findings"],
        "donor": checked["donor"],
        "written_to": None,
        "backup": None,
    }


def has_fault(summary: Row) -> bool:
    """A finding with a safe fix that outlives a proof is a wrong prediction, and real loads outrank it."""
    is_proved = summary["status"] in ("sound", "repaired")
    return summary["status"] in ("partial", "failed", "broken", "unchecked") or any(
        finding["severity"] == "error" and not (is_proved and finding["fix"] == "safe")
        for finding in summary["findings"]
    )
