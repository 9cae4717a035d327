"""How far a condition on tokenizers reaches, and which few repos stand for all that it matches."""

import difflib
from collections.abc import Sequence

import duckdb

from tokcensus.analysis.catalog import lookup, rules
from tokcensus.analysis.engine import Row
from tokcensus.analysis.survey import Survey, short_message
from tokcensus.errors import TokcensusError


def select_matches(survey: Survey, where: str | None, findings: Sequence[str], cover: float) -> None:
    """Make `where_matches`, `matches` and `chosen`, which the lookups read."""
    codes = [_known_code(code) for code in findings]
    connection = survey.connection
    try:
        matches = connection.view("tokenizers")
        if where is not None:
            matches = matches.filter(duckdb.SQLExpression(where))  # one expression, never a statement
        matches.select("repo_id, subfolder").create_view("where_matches")
        if codes:
            has_any = duckdb.FunctionExpression(
                "list_has_any", duckdb.ColumnExpression("finding_codes"), duckdb.ConstantExpression(codes)
            )
            matches = matches.filter(has_any)
        connection.execute("DROP TABLE IF EXISTS matches")
        matches.select("repo_id, subfolder, revision, downloads, variant_id, is_copy").create("matches")
    except duckdb.Error as error:
        raise TokcensusError(f"--where is not a predicate over tokenizers: {short_message(error)}") from None
    connection.execute(f"CREATE OR REPLACE TABLE chosen AS {lookup('representatives')}", {"cover": cover})


def impact(survey: Survey, where: str | None, findings: Sequence[str], cover: float) -> Row:
    select_matches(survey, where, findings, cover)
    return {
        "snapshot_id": survey.manifest.snapshot_id,
        **survey.lookup("impact_totals")[0],
        **survey.lookup("impact_unchecked", codes=[_known_code(code) for code in findings])[0],
        "representatives": survey.lookup("representatives", cover=cover),
    }


def _known_code(code: str) -> str:
    if code.upper() in rules():
        return code.upper()
    close = difflib.get_close_matches(code.upper(), rules(), n=1)
    hint = f"did you mean {close[0]}?" if close else "`tokcensus rules` lists them"
    raise TokcensusError(f"no rule has the code {code!r}; {hint}")
