"""Finds checkpoints by the fields that their tags cover."""

import re

from tokcensus.analysis.survey import Survey
from tokcensus.errors import TokcensusError
from tokcensus.escaping import storable
from tokcensus.sql import Row

_MAX_FIELDS = 2000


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
