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

CREATE TABLE IF NOT EXISTS blobs (key TEXT PRIMARY KEY, data BLOB NOT NULL, tail BLOB);

CREATE TEMPORARY TABLE earlier (repo_id TEXT, revision TEXT, result BLOB, UNIQUE (repo_id, revision));
