"""One crawl opened for questions."""

import contextlib
import difflib
import os
import re
from collections.abc import Iterator
from typing import Any

import duckdb

from tokcensus.analysis.database import PUBLIC_VIEWS, add_changes, add_traits, open_views
from tokcensus.catalog import Question, lookup, questions
from tokcensus.derive.crawls import changes, naming_failures
from tokcensus.derive.versions import sql_words
from tokcensus.errors import TokcensusError
from tokcensus.sql import Row, fetch_rows, parquet, short_message
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Manifest


class Survey:
    def __init__(self, store: str | os.PathLike[str], snapshot: str | None = None) -> None:
        self.store = Store(store)
        self.manifest = self.store.manifest(snapshot)
        with naming_failures(self.store):
            self.connection = open_views(self.store, self.manifest)
        # The views that need other crawls, and are filled only when a query first names them.
        self._waiting = {"changes": add_changes, "crawl_traits": add_traits}

    def prepare(self, sql: str) -> None:
        named = {word.strip("'\"").lower() for word in sql_words(sql)}
        for view in named & self._waiting.keys():
            self._waiting[view](self.connection, self.store, self.manifest)
            del self._waiting[view]

    def rows(self, sql: str, parameters: dict[str, Any] | None = None) -> list[Row]:
        with naming_failures(self.store):
            self.prepare(sql)
            return fetch_rows(self.connection, sql, parameters)

    def lookup(self, name: str, given: dict[str, str] | None = None, **parameters: Any) -> list[Row]:
        """`given` has a query for each table that the lookup's header asks for."""
        return self.rows(lookup(name).over(given or {}), parameters or None)

    def changes_since(self, older: Manifest) -> list[Row]:
        return self.lookup("diff", {"found": f"FROM {parquet([changes(self.store, older, self.manifest)])}"})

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
            self.prepare(text)
            yield self.connection.sql(text, params=parameters)
        except duckdb.Error as error:
            raise TokcensusError(f"the query failed: {short_message(error)}") from None
