"""The working state of unfinished crawls, committed repo by repo so that any kill can be resumed."""

import contextlib
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, Self

import msgspec

from tokcensus.files.records import Blob, Repo, Spending, digest
from tokcensus.hub.metadata import Listed
from tokcensus.query.catalog import script
from tokcensus.sources.reuse import Earlier
from tokcensus.store.blobs import BlobRow, BlobStore
from tokcensus.store.manifest import FORMAT_VERSION, Scope
from tokcensus.store.snapshots import now

_BATCH = 1000
_REMEMBER = "INSERT OR IGNORE INTO earlier VALUES (?, ?, ?, ?)"
_encode = msgspec.msgpack.encode


class State(msgspec.Struct):
    started_at: str
    # The next page of each listing query that has begun; None once it has ended.
    cursors: dict[str, str | None] = {}
    seen: dict[str, int] = {}
    rows_without_id: dict[str, int] = {}
    # Rows of the whole listing that named no commit and no file.
    bare_rows: int = 0
    # Repos that were read with at least one request for a file.
    served_count: int = 0
    # Repos that other queries of the listing gave, and those of them that the walk did not.
    cross_checked: int = 0
    missed_by_walk: int = 0
    is_cut_at_limit: bool = False
    is_discovered: bool = False
    listed_count: int = 0
    listing_problem: str | None = None
    uses_reference_repos: bool = False
    published_as: str | None = None
    skips_config: bool = False
    spending: Spending = Spending()


def query_key(author: str | None, tag: str | None) -> str:
    """Names one query of the listing in a `State`."""
    return f"{author}/" if author else tag or ""


class BaselineRow(NamedTuple):
    found_by: str
    revision: str | None
    status: str


class _CautiousConnection(sqlite3.Connection):
    """Commits nothing after an error.

    A full disk rolls back every worker's open writes, though memory still counts on them. A later commit
    could then record a cursor or a result whose rows and files are gone.
    """

    _error: sqlite3.Error | None = None

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        with self._keeping_error():
            return super().execute(sql, parameters)

    def executemany(self, sql: str, parameters: Any, /) -> sqlite3.Cursor:
        with self._keeping_error():
            return super().executemany(sql, parameters)

    def commit(self) -> None:
        if self._error is not None:
            raise self._error
        with self._keeping_error():
            super().commit()

    @contextlib.contextmanager
    def _keeping_error(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            self._error = error
            raise


class Journal:
    """One scope's rows in a SQLite file that all scopes share, so that fetched files serve them all."""

    def __init__(self, path: Path, scope: Scope) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._path, self._scope = path, scope.id
        with contextlib.closing(sqlite3.connect(path)) as found:
            (store_format,) = found.execute("PRAGMA user_version").fetchone()
        if store_format != FORMAT_VERSION:  # its rows lack what a crawl now records
            path.unlink()
        self.database = sqlite3.connect(path, factory=_CautiousConnection)
        self.database.executescript(f"{script('journal')}\nPRAGMA user_version = {FORMAT_VERSION};")
        row = self._execute("SELECT state FROM crawls WHERE scope = ?").fetchone()
        self.is_resumed = row is not None
        self.state = msgspec.msgpack.decode(row[0], type=State) if row else State(now())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.rollback()
        is_idle = not self.database.execute(
            "SELECT 1 FROM crawls UNION ALL SELECT 1 FROM blobs LIMIT 1"
        ).fetchone()
        self.database.close()
        if is_idle:
            self._path.unlink()

    def _execute(self, statement: str, *values: object) -> sqlite3.Cursor:
        return self.database.execute(statement, (self._scope, *values))

    def commit(self) -> None:
        self._execute("REPLACE INTO crawls VALUES (?, ?)", _encode(self.state))
        self.database.commit()

    def clear(self) -> None:
        self.abandon(self._scope)
        self.state, self.is_resumed = State(now()), False

    def abandon(self, scope_id: str) -> None:
        for table in ("repos", "sightings", "crawls"):
            self.database.execute(f"DELETE FROM {table} WHERE scope = ?", (scope_id,))
        self.database.commit()

    def count_new_rows(self, query: str, rows: list[Listed]) -> int:
        """How many of these this listing query has not given before."""
        sightings = [(self._scope, query, listed.hub_id or listed.repo.repo_id) for listed in rows]
        return self.database.executemany(
            "INSERT OR IGNORE INTO sightings VALUES (?, ?, ?)", sightings
        ).rowcount

    def was_listed(self, query: str, listed: Listed) -> bool:
        sighting = "SELECT 1 FROM sightings WHERE scope = ? AND query = ? AND row_id = ?"
        return self._execute(sighting, query, listed.hub_id or listed.repo.repo_id).fetchone() is not None

    def restart_query(self, query: str) -> None:
        self._execute("DELETE FROM sightings WHERE scope = ? AND query = ?", query)
        self.state.seen[query] = self.state.rows_without_id[query] = self.state.bare_rows = 0

    def add(self, listed: Listed, *, is_selected: bool = True) -> None:
        """A repo seen twice keeps its first entry; one renamed in mid-walk keeps its last name."""
        repo = listed.repo
        self._execute(
            "DELETE FROM repos WHERE scope = ? AND hub_id = ? AND repo_id != ?", listed.hub_id, repo.repo_id
        )
        self._execute(
            "INSERT OR IGNORE INTO repos VALUES (?, ?, ?, ?, ?, ?, ?, NULL, NULL, NULL)",
            *(repo.repo_id, listed.hub_id, repo.downloads, repo.base_model, is_selected),
            _encode(msgspec.structs.replace(listed, tags=[])),
        )

    def remove(self, repo_id: str) -> None:
        self._execute("DELETE FROM repos WHERE scope = ? AND repo_id = ?", repo_id)

    def select_descendants(self) -> None:
        """Take in every repo whose declared base is taken, to closure, and drop the rest."""
        while self._execute(
            "UPDATE repos SET is_selected = 1 WHERE scope = ?1 AND NOT is_selected "
            "AND base_model IN (SELECT repo_id FROM repos WHERE scope = ?1 AND is_selected)"
        ).rowcount:
            pass
        self._execute("DELETE FROM repos WHERE scope = ? AND NOT is_selected")

    def keep_most_downloaded(self, count: int) -> None:
        self._keep_first("downloads DESC NULLS LAST, repo_id", count)

    def keep_sample(self, count: int, seed: int) -> None:
        """A draw depends only on the seed and the id, so it is the same whatever the listing's order."""
        self.database.create_function("draw", 1, lambda repo_id: digest([seed, repo_id]))
        self._keep_first("draw(repo_id)", count)

    def _keep_first(self, order: str, count: int) -> None:
        rest = f"SELECT rowid FROM repos WHERE scope = ?1 ORDER BY {order} LIMIT -1 OFFSET ?2"
        self._execute(f"DELETE FROM repos WHERE rowid IN ({rest})", count)

    def count(self) -> int:
        return int(self._execute("SELECT count(*) FROM repos WHERE scope = ?").fetchone()[0])

    def count_pending(self) -> int:
        pending = "SELECT count(*) FROM repos WHERE scope = ? AND (status IS NULL OR status = 'failed')"
        return int(self._execute(pending).fetchone()[0])

    def pending(self) -> Iterator[Listed]:
        decoder, last = msgspec.msgpack.Decoder(Listed), 0
        while rows := self._execute(
            "SELECT rowid, listed FROM repos WHERE +scope = ? AND rowid > ? "
            "AND (status IS NULL OR status = 'failed') ORDER BY rowid LIMIT ?",
            *(last, _BATCH),
        ).fetchall():
            last = rows[-1][0]
            yield from (decoder.decode(listed) for _, listed in rows)

    def finish(self, listed_id: str, repo: Repo) -> None:
        self._execute(
            "UPDATE repos SET status = ?3, final_id = ?4, result = ?5 WHERE scope = ?1 AND repo_id = ?2",
            *(listed_id, repo.status, repo.repo_id, _encode(repo)),
        )
        self.commit()

    def reopen(self, needs_more: Callable[[Repo], bool]) -> None:
        """Makes such repos pending again, with what was fetched so far as their earlier result."""
        decoder = msgspec.msgpack.Decoder(Repo)
        read = "SELECT rowid, result FROM repos WHERE +scope = ? AND status IN ('ok', 'no_tokenizer')"
        row_ids = []
        for row_id, result in self._execute(read):
            if needs_more(repo := decoder.decode(result)):
                self.database.execute(_REMEMBER, (repo.repo_id, repo.revision, result, True))
                row_ids.append((row_id,))
        self.database.executemany("UPDATE repos SET status = NULL WHERE rowid = ?", row_ids)

    def drop_aliases(self) -> None:
        """Two names that lead to one repo must not count it twice."""
        firsts = "SELECT min(rowid) FROM repos WHERE scope = ?1 GROUP BY final_id"
        self._execute(f"DELETE FROM repos WHERE scope = ?1 AND rowid NOT IN ({firsts})")

    def results(self) -> Iterator[Repo]:
        decoder = msgspec.msgpack.Decoder(Repo)
        finished = "SELECT result FROM repos WHERE +scope = ? AND result IS NOT NULL ORDER BY rowid"
        for (result,) in self._execute(finished):
            yield decoder.decode(result)

    def most_downloaded(self, taken: set[int]) -> Iterator[Repo]:
        """The repos that were read so far, but for those in `taken`, which gains each one that is given."""
        read = "SELECT rowid FROM repos WHERE scope = ? AND status = 'ok' ORDER BY downloads DESC NULLS LAST"
        for (number,) in self._execute(read).fetchall():
            if number not in taken:
                taken.add(number)
                (result,) = self._execute(
                    "SELECT result FROM repos WHERE scope = ? AND rowid = ?", number
                ).fetchone()
                yield msgspec.msgpack.decode(result, type=Repo)

    def statuses(self) -> dict[str, int]:
        return dict(
            self._execute("SELECT status, count(*) FROM repos WHERE scope = ? GROUP BY 1 ORDER BY 2 DESC")
        )

    def remember(self, results: Iterable[Earlier]) -> None:
        """Results of earlier crawls, to be reused where the commit is the same."""
        rows = (
            (repo.repo_id, repo.revision, _encode(repo), is_up_to_date) for repo, is_up_to_date in results
        )
        self.database.executemany(_REMEMBER, rows)
        self.database.commit()

    def recall(self, repo: Repo) -> Earlier | None:
        query = "SELECT result, is_up_to_date FROM earlier WHERE repo_id = ? AND revision = ?"
        row = self.database.execute(query, (repo.repo_id, repo.revision)).fetchone()
        return Earlier(msgspec.msgpack.decode(row[0], type=Repo), bool(row[1])) if row else None

    def set_baseline(self, rows: Iterable[tuple[str, ...]]) -> None:
        self.database.executemany("INSERT OR IGNORE INTO baseline VALUES (?, ?, ?, ?)", rows)

    def fill_baseline_failures(self, rows: Iterable[tuple[str, ...]]) -> None:
        update = "UPDATE baseline SET revision = ?3, status = ?4 WHERE repo_id = ?1 AND status = 'failed'"
        self.database.executemany(update, rows)

    def announced_refusals(self) -> set[str]:
        """The refused repos of which the listing had said that they are gated or disabled."""
        decoder = msgspec.msgpack.Decoder(Listed)
        refused = "SELECT final_id, listed FROM repos WHERE scope = ? AND status IN ('gated', 'disabled')"
        rows = ((repo_id, decoder.decode(listed)) for repo_id, listed in self._execute(refused))
        return {repo_id for repo_id, listed in rows if listed.repo.is_gated or listed.is_disabled}

    def baseline_routes(self) -> Counter[str]:
        query = "SELECT found_by, count(*) FROM baseline WHERE status != 'gone' GROUP BY 1"
        return Counter(dict(self.database.execute(query)))

    def results_with_baseline(self) -> Iterator[tuple[Repo, BaselineRow | None]]:
        query = "SELECT found_by, revision, status FROM baseline WHERE repo_id = ?"
        for repo in self.results():
            row = self.database.execute(query, (repo.repo_id,)).fetchone()
            yield repo, BaselineRow(*row) if row else None


class StagedBlobs:
    """New blobs wait in the journal until there are enough for a Parquet part.

    Large rows wait in memory only. They are few, so fetching them again after a kill costs little quota.
    """

    def __init__(self, journal: Journal, stored: BlobStore) -> None:
        self._database, self._stored = journal.database, stored
        decoder = msgspec.msgpack.Decoder(BlobRow)
        stored.stage(decoder.decode(row) for (row,) in self._database.execute("SELECT blob_row FROM blobs"))

    def __contains__(self, key: str) -> bool:
        return key in self._stored

    def get(self, key: str) -> Blob:
        return self._stored.get(key)

    def sections(self, hint: str) -> Iterator[bytes]:
        return self._stored.sections(hint)

    def add(self, blob: Blob) -> None:
        rows = self._stored.new_rows(blob)
        small = [(_encode(row),) for row in rows if not row.is_large]
        self._database.executemany("INSERT INTO blobs VALUES (?)", small)
        self._stored.stage(rows)
        if self._stored.should_flush:
            self.flush()

    def flush(self) -> None:
        self._stored.flush()
        self._database.execute("DELETE FROM blobs")
        self._database.commit()
