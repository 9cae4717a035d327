-- The SQLite journal of unfinished crawls. It is working state, not part of the store format.
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;

CREATE TABLE IF NOT EXISTS crawls (scope TEXT PRIMARY KEY, state BLOB NOT NULL);

CREATE TABLE IF NOT EXISTS repos (
    scope TEXT NOT NULL,
    repo_id TEXT NOT NULL,
    hub_id TEXT,
    downloads INTEGER,
    base_model TEXT,
    is_selected INTEGER NOT NULL,
    listed BLOB NOT NULL,
    status TEXT,
    final_id TEXT,
    result BLOB,
    UNIQUE (scope, repo_id)
);
CREATE INDEX IF NOT EXISTS repos_by_hub_id ON repos (scope, hub_id);

-- The rows that each listing query has given, so that a repeated row counts once, even after a resume.
CREATE TABLE IF NOT EXISTS sightings (
    scope TEXT NOT NULL,
    query TEXT NOT NULL,
    row_id TEXT NOT NULL,
    PRIMARY KEY (scope, query, row_id)
) WITHOUT ROWID;

-- Rows that are not yet in a part of blobs/.
CREATE TABLE IF NOT EXISTS blobs (blob_row BLOB NOT NULL);

CREATE TEMPORARY TABLE earlier (
    repo_id TEXT, revision TEXT, result BLOB, is_up_to_date INTEGER, UNIQUE (repo_id, revision)
);
CREATE TEMPORARY TABLE baseline (repo_id TEXT PRIMARY KEY, found_by TEXT, revision TEXT, status TEXT);
