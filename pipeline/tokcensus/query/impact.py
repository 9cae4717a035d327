"""How far a condition on tokenizers reaches, and which few repos stand for all that it matches."""

from collections.abc import Sequence
from functools import partial

import duckdb
import msgspec

from tokcensus.errors import TokcensusError
from tokcensus.query.catalog import known_code, lookup, rules
from tokcensus.query.sql import short_message
from tokcensus.query.survey import Survey


class OutcomeCount(msgspec.Struct):
    release: str
    outcome: str | None
    repos: int
    downloads: int


class Representative(msgspec.Struct):
    """The most downloaded member of a variant, with the counts of all its members."""

    repo_id: str
    subfolder: str
    revision: str | None
    variant_id: str
    repos: int
    downloads: int
    covered_share: float | None


class Impact(msgspec.Struct):
    snapshot_id: str
    repos: int
    repo_total: int
    repo_share: float | None
    owners: int
    owner_total: int
    owner_share: float | None
    downloads: int
    download_total: int
    download_share: float | None
    variants: int
    unchecked_repos: int
    outcomes: list[OutcomeCount]
    representatives: list[Representative]


def choose(survey: Survey, matches: str, cover: float, table: str) -> None:
    choosing = lookup("representatives").over({"matches": matches})
    survey.rows(f"CREATE OR REPLACE TABLE {table} AS {choosing}", {"cover": cover})


def match(survey: Survey, where: str | None, findings: Sequence[str]) -> dict[str, str]:
    """Fills the table `selection`, and gives the queries for `where_matches` and `matches`."""
    codes, connection = [_code_that_ran(survey, code) for code in findings], survey.connection
    try:
        where_matches = connection.view("tokenizers")
        if where is not None:
            survey.prepare(where)
            predicate = duckdb.SQLExpression(where)  # never a whole statement
            where_matches = survey.with_named_queries(partial(where_matches.filter, predicate))
        matches = where_matches
        if codes:
            wanted = duckdb.ConstantExpression(codes)
            matches = matches.filter(
                duckdb.FunctionExpression("list_has_any", duckdb.ColumnExpression("finding_codes"), wanted)
            )
        # Made into tables at once, so that a predicate runs only once and its errors are met here.
        connection.execute("DROP TABLE IF EXISTS selection")
        matches.select("repo_id, subfolder, revision, downloads, variant_id, is_copy").create("selection")
    except duckdb.Error as error:
        raise TokcensusError(f"--where is not a predicate over tokenizers: {short_message(error)}") from None
    return {
        "where_matches": where_matches.select("repo_id, subfolder").sql_query(),
        "matches": "FROM selection",
    }


def impact(survey: Survey, where: str | None, findings: Sequence[str], cover: float) -> Impact:
    given = match(survey, where, findings)
    choose(survey, given["matches"], cover, "chosen_few")
    found = {
        "snapshot_id": survey.manifest.snapshot_id,
        **survey.lookup("impact_totals", given)[0],
        **survey.lookup("impact_unchecked", given, codes=list(map(known_code, findings)))[0],
        "outcomes": survey.lookup("impact_outcomes", given),
        "representatives": survey.rows("FROM chosen_few"),
    }
    return msgspec.convert(found, Impact)


def _code_that_ran(survey: Survey, typed: str) -> str:
    if (code := known_code(typed)) in survey.rule_codes:
        return code
    why = "only `tokcensus check` compares a base" if rules()[code].needs_base else "the export is older"
    raise TokcensusError(f"the rule {code} did not run on this crawl, since {why}")
