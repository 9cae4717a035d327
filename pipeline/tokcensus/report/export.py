"""Writes one snapshot as a flat dataset, ready to upload to the Hub."""

import hashlib
from pathlib import Path

from tokcensus.analysis.survey import Survey
from tokcensus.errors import TokcensusError
from tokcensus.report.pages import template
from tokcensus.version import __version__

_SORT_KEYS = {
    "repos": "repo_id",
    "tokenizers": "repo_id, subfolder",
    "tokens": "repo_id, subfolder, token_id, token",
    "findings": "repo_id, subfolder, code",
    "unchecked": "repo_id, subfolder, code",
}


def export_snapshot(survey: Survey, out: Path) -> dict[str, int]:
    """The number of rows written for each view."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise TokcensusError(f"{out} is not an empty folder; an export never overwrites")
    out.mkdir(parents=True, exist_ok=True)
    counts = {}
    for view, keys in _SORT_KEYS.items():
        relation = survey.connection.view(view)
        relation.order(keys).write_parquet(str((out / f"{view}.parquet").absolute()), compression="zstd")
        counts[view] = relation.shape[0]
    card = template("dataset_card.md").render(manifest=survey.manifest, counts=counts, version=__version__)
    (out / "README.md").write_text(card, encoding="utf-8")
    lines = []
    for path in sorted(out.iterdir()):
        with path.open("rb") as file:
            lines.append(f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {path.name}\n")
    (out / "SHA256SUMS").write_text("".join(lines), encoding="utf-8")
    return counts
