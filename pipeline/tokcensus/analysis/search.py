"""Finds checkpoints by the fields that their tags cover."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from tokcensus.analysis.engine import Row
from tokcensus.analysis.survey import Survey
from tokcensus.errors import TokcensusError
from tokcensus.escaping import storable
from tokcensus.files.json_text import UnreadableError
from tokcensus.files.limits import size_refusal
from tokcensus.files.repair import decoded, load_repaired

_MAX_FIELDS = 2000
# Donut datasets wrap the label itself in these.
_WRAPPERS = ("ground_truth", "gt_parse", "gt_parses")


def search(survey: Survey, fields: list[str], limit: int) -> list[Row]:
    names = (re.sub(r"^</?(?:s_)?(.+)>$", r"\1", storable(field).strip()) for field in fields)
    wanted = list({name.lower(): name for name in names if name}.values())
    if not wanted:
        raise TokcensusError("name at least one field, or give --like FILE")
    if len(wanted) > _MAX_FIELDS:
        raise TokcensusError(f"{len(wanted):,} fields is over the limit of {_MAX_FIELDS:,}")
    rows = survey.lookup("search", wanted=wanted, limit=limit)
    return [
        row | {"link": survey.manifest.link(row["repo_id"], row["revision"], row["subfolder"])}
        for row in rows
    ]


def label_fields(path: Path) -> list[str]:
    """The keys, at any depth, of a JSON label, a list of labels or the first line of a metadata.jsonl."""
    try:
        if refusal := size_refusal(path.stat().st_size):
            raise UnreadableError(refusal)
        fields = list(_keys(_first_label(path.read_bytes())))
    except OSError as error:
        raise TokcensusError(f"cannot read {path}: {error.strerror}") from None
    except UnreadableError as error:
        raise TokcensusError(f"cannot use {path}: {error}") from None
    if not fields:
        raise TokcensusError(f"{path} has no keys to search for")
    return fields


def _first_label(data: bytes) -> object:
    text = decoded(data).strip()
    for candidate in (text, text.partition("\n")[0]):
        with contextlib.suppress(UnreadableError):
            return load_repaired(f'{{"gt_parse": {candidate}}}'.encode())[0]
    return load_repaired(data)[0]


def _keys(value: object) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _keys(item)
    elif isinstance(value, dict):
        if wrapper := next((key for key in _WRAPPERS if key in value), None):
            inner = value[wrapper]
            yield from _keys(load_repaired(storable(inner).encode())[0] if isinstance(inner, str) else inner)
            return
        for key, item in value.items():
            yield key
            yield from _keys(item)
