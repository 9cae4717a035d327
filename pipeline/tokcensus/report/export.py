"""Writes one snapshot as a flat dataset, ready to upload to the Hub."""

import contextlib
import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

import duckdb

from tokcensus.analysis.survey import Survey
from tokcensus.errors import TokcensusError
from tokcensus.report.pages import template
from tokcensus.sql import short_message
from tokcensus.version import __version__

_SORT_KEYS = {
    "repos": "repo_id",
    "tokenizers": "repo_id, subfolder",
    "outcomes": "repo_id, subfolder, release",
    "tokens": "repo_id, subfolder, token_id, token",
    "findings": "repo_id, subfolder, code",
    "unchecked": "repo_id, subfolder, code",
}
_CARD, _CHECKSUMS = "README.md", "SHA256SUMS"


def export_snapshot(survey: Survey, out: Path) -> dict[str, int]:
    """The number of rows written for each view."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise TokcensusError(f"{out} is not an empty folder; an export never overwrites")
    try:
        with _all_or_nothing(out):
            return _write(survey, out)
    except OSError as error:
        raise TokcensusError(f"cannot export to {out}: {error.strerror}") from None
    except duckdb.Error as error:
        # A failed write quotes its cause as JSON, with the system's error number.
        number = re.search(r'"errno":"(\d+)"', str(error))
        cause = os.strerror(int(number[1])) if number else short_message(error)
        raise TokcensusError(f"cannot export to {out}: {cause}") from None


@contextlib.contextmanager
def _all_or_nothing(out: Path) -> Iterator[None]:
    """Half an export would pass for a whole one, and would stand in the way of the next."""
    is_new = not out.exists()
    out.mkdir(parents=True, exist_ok=True)
    try:
        yield
    except BaseException:
        for name in (*(f"{view}.parquet" for view in _SORT_KEYS), _CARD, _CHECKSUMS):
            (out / name).unlink(missing_ok=True)
        if is_new:
            out.rmdir()
        raise


def _write(survey: Survey, out: Path) -> dict[str, int]:
    counts = {}
    for view, keys in _SORT_KEYS.items():
        relation = survey.connection.view(view)
        relation.order(keys).write_parquet(str((out / f"{view}.parquet").absolute()), compression="zstd")
        counts[view] = relation.shape[0]
    card = template("dataset_card.md").render(manifest=survey.manifest, counts=counts, version=__version__)
    (out / _CARD).write_text(card, encoding="utf-8")
    lines = []
    for path in sorted(out.iterdir()):
        with path.open("rb") as file:
            lines.append(f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {path.name}\n")
    (out / _CHECKSUMS).write_text("".join(lines), encoding="utf-8")
    return counts
