"""Gives a user's own query the four weights and the intervals of a named one."""

import polars as pl

from tokcensus.errors import TokcensusError
from tokcensus.query.catalog import lookup
from tokcensus.query.survey import Survey

_SHAPE = "SELECT repo_id, subfolder, legacy AS answer FROM tokenizers"


def own_shares(survey: Survey, sql: str, parameters: object) -> pl.DataFrame:
    with survey.user_sql(sql, parameters) as relation:
        columns = [] if relation is None else [column.lower() for column in relation.columns]
        others = [at for at, column in enumerate(columns, 1) if column not in ("repo_id", "subfolder")]
        if relation is None or "repo_id" not in columns or ("answer" not in columns and len(others) != 1):
            raise TokcensusError(f"the query needs the columns repo_id and answer, as in: {_SHAPE}")
        answer = "answer" if "answer" in columns else f"#{others[0]}"
        subfolder = "subfolder" if "subfolder" in columns else "NULL::VARCHAR"
        survey.connection.execute("DROP TABLE IF EXISTS own_answers")
        relation.select(f"{answer} AS answer, repo_id::VARCHAR AS repo_id, {subfolder} AS subfolder").create(
            "own_answers"
        )
        if strays := survey.rows(
            "SELECT repo_id FROM own_answers ANTI JOIN crawl_repos USING (repo_id) LIMIT 1"
        ):
            raise TokcensusError(f"the repo_id {strays[0]['repo_id']!r} is no repo of this crawl")
        return pl.DataFrame(survey.connection.sql(lookup("own_shares").over({"given": "FROM own_answers"})))
