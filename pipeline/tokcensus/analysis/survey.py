"""One crawl opened for questions."""

import contextlib
import difflib
import os
import re
from collections.abc import Iterator
from typing import Any

import duckdb

from tokcensus.analysis.catalog import Question, lookup, questions
from tokcensus.analysis.database import PUBLIC_VIEWS, open_views
from tokcensus.analysis.engine import Row, fetch_rows
from tokcensus.errors import TokcensusError
from tokcensus.store.layout import Store


class Survey:
    def __init__(self, store: str | os.PathLike[str], snapshot: str | None = None) -> None:
        self.store = Store(store)
        self.manifest = self.store.manifest(snapshot)
        try:
            self.connection = open_views(self.store, self.manifest)
        except (duckdb.IOException, duckdb.InvalidInputException) as error:
            raise self.store.damaged(short_message(error)) from None

    def lookup(self, name: str, **parameters: Any) -> list[Row]:
        return fetch_rows(self.connection, lookup(name), parameters or None)

    @staticmethod
    def question(name: str) -> Question:
        if name not in questions():
            close = difflib.get_close_matches(name, [*questions(), *PUBLIC_VIEWS], n=1)
            hint = f"did you mean {close[0]}?" if close else "`tokcensus queries` lists them"
            raise TokcensusError(f"no query is named {name!r}; {hint}")
        return questions()[name]

    @contextlib.contextmanager
    def user_sql(self, text: str, parameters: object = None) -> Iterator[duckdb.DuckDBPyRelation | None]:
        """SQL, or the name of a query or view. Relations are lazy, so errors are caught around their use."""
        text = text.strip()
        if text in PUBLIC_VIEWS:
            text = f"FROM {text} ORDER BY ALL"
        elif re.fullmatch(r"[\w-]*", text):
            text = self.question(text).sql
        try:
            yield self.connection.sql(text, params=parameters)
        except duckdb.Error as error:
            raise TokcensusError(f"the query failed: {short_message(error)}") from None


def short_message(error: duckdb.Error) -> str:
    """DuckDB's first lines name the cause; the rest quotes SQL that the user may not have written."""
    return " ".join(str(error).split("\n\n")[0].splitlines()[:2]).split(" LINE ")[0]
