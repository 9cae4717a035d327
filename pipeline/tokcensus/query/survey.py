"""One crawl opened for questions."""

import contextlib
import difflib
import os
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeVar

import duckdb

from tokcensus.derive.crawls import changes, naming_failures
from tokcensus.derive.versions import sql_words
from tokcensus.errors import TokcensusError
from tokcensus.query.catalog import Question, lookup, questions, rules
from tokcensus.query.database import PUBLIC_VIEWS, add_changes, add_traits, open_export_views, open_views
from tokcensus.query.sql import Row, fetch_rows, parquet, short_message
from tokcensus.store.exports import Export
from tokcensus.store.history import previous_crawl
from tokcensus.store.layout import ONLY_READ, Store, open_to_read
from tokcensus.store.manifest import Manifest
from tokcensus.store.older_formats.export import FORMAT_1_RULES
from tokcensus.version import __version__

_MISSING_TABLE = re.compile(r'Table with name "?(\w+)"? does not exist')
_NEED_OTHER_CRAWLS = {"changes": add_changes, "crawl_traits": add_traits}
Bound = TypeVar("Bound")


def pinned_snapshot(sql: str) -> str | None:
    """A report's SQL begins with the id of its crawl, so that a copy gives the report's figures."""
    match = re.match(r"\s*-- Snapshot: (\S+)", sql)
    return match[1] if match else None


class Survey:
    def __init__(self, store: str | os.PathLike[str], snapshot: str | None = None) -> None:
        self.source = open_to_read(store)
        self.manifest = self.source.manifest(snapshot)
        # The views that need other crawls, and are filled only when a query first names them.
        self._waiting: dict[str, Callable[[], None]] = {}
        self._named: set[str] = set()
        # The version whose rules gave the findings, and where others can get this crawl.
        self.analysed_by, self.address = __version__, None
        with naming_failures(self.source.root):
            if isinstance(self.source, Export):
                self.analysed_by, self.address = self.source.contents.analysed_by, self.source.address
                self.connection = open_export_views(self.source)
            else:
                self.connection = open_views(self.source, self.manifest)
                for view, add in _NEED_OTHER_CRAWLS.items():
                    self._waiting[view] = partial(add, self.connection, self.source, self.manifest)

    @property
    def store(self) -> Store:
        """The store, for work that needs raw files or writes. It raises for an export."""
        if isinstance(self.source, Export):
            raise TokcensusError(f"{self.source.root} {ONLY_READ}")
        return self.source

    @property
    def rule_codes(self) -> set[str]:
        """Those of the rules that ran on this crawl. It says nothing about any other."""
        if isinstance(self.source, Export):
            return set(self.source.contents.rules or FORMAT_1_RULES.split())
        return {code for code, rule in rules().items() if not rule.needs_base}

    @property
    def previous(self) -> Manifest | None:
        """The crawl that `changes` is held against."""
        if isinstance(self.source, Export):
            return self.source.contents.previous
        return previous_crawl(self.source.manifests(), self.manifest)

    def prepare(self, sql: str) -> None:
        named = {word.strip("'\"").lower() for word in sql_words(sql)}
        for view in named & self._waiting.keys():
            self._waiting[view]()
            del self._waiting[view]

    def with_named_queries(self, bind: Callable[[], Bound]) -> Bound:
        """Calls `bind`, and creates the view of each named query that it misses.

        Creating them only then leaves their names free for the user's own tables.
        """
        while True:
            try:
                return bind()
            except duckdb.CatalogException as error:
                missing = _MISSING_TABLE.search(str(error))
                name = missing[1].lower() if missing else ""
                if name not in questions() or name in self._named:
                    raise
            self.prepare(questions()[name].sql)
            self.connection.execute("CREATE SCHEMA IF NOT EXISTS named; SET search_path = 'main,named'")
            self.connection.execute(f"CREATE VIEW named.{name} AS\n{questions()[name].sql}")
            self._named.add(name)

    def rows(self, sql: str, parameters: dict[str, Any] | None = None) -> list[Row]:
        with naming_failures(self.source.root):
            self.prepare(sql)
            return fetch_rows(self.connection, sql, parameters)

    def lookup(self, name: str, given: dict[str, str] | None = None, **parameters: Any) -> list[Row]:
        """Runs a lookup. `given` has a query for each table that its header asks for."""
        return self.rows(lookup(name).over(given or {}), parameters or None)

    def changes_since(self, older: Manifest) -> list[Row]:
        if isinstance(self.source, Export):
            return self.lookup("diff", {"found": "FROM kept_changes"})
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
        if (pinned := pinned_snapshot(text)) not in (None, self.manifest.snapshot_id):
            raise TokcensusError(
                f"this SQL is of the snapshot {pinned}, and {self.manifest.snapshot_id} is open. "
                "Open that snapshot, or delete the line `-- Snapshot:`"
            )
        if text in PUBLIC_VIEWS:
            text = f"FROM {text} ORDER BY ALL"
        elif re.fullmatch(r"[\w-]*", text):
            text = self.question(text).sql
        try:
            self.prepare(text)
            # One at a time, so that none runs twice when a later one needs a named query.
            statements: list[Any] = self.connection.extract_statements(text)
            *earlier, last = statements or [text]
            for statement in earlier:
                self.with_named_queries(partial(self.connection.execute, statement))
            yield self.with_named_queries(partial(self.connection.sql, last, params=parameters))
        except duckdb.Error as error:
            raise TokcensusError(f"the query failed: {short_message(error)}") from None
