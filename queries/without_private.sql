-- The exported views once more, in the schema `shareable`, with no trace of a private repo.
CREATE SCHEMA IF NOT EXISTS shareable;

CREATE OR REPLACE VIEW shareable.private_repos AS SELECT repo_id FROM main.repos WHERE is_private;

CREATE OR REPLACE VIEW shareable.repos AS
SELECT * REPLACE (
    if(lower(base_model) IN (SELECT lower(repo_id) FROM shareable.private_repos), NULL, base_model) AS base_model
)
FROM main.repos
WHERE NOT is_private;

CREATE OR REPLACE VIEW shareable.tokenizers AS FROM main.tokenizers ANTI JOIN shareable.private_repos USING (repo_id);
CREATE OR REPLACE VIEW shareable.outcomes AS FROM main.outcomes ANTI JOIN shareable.private_repos USING (repo_id);
CREATE OR REPLACE VIEW shareable.tokens AS FROM main.tokens ANTI JOIN shareable.private_repos USING (repo_id);
CREATE OR REPLACE VIEW shareable.unchecked AS FROM main.unchecked ANTI JOIN shareable.private_repos USING (repo_id);

-- Whether a finding is inherited says something about the base.
CREATE OR REPLACE VIEW shareable.findings AS
SELECT findings.* REPLACE (if(base_repo_id IN (FROM shareable.private_repos), 'unknown', origin) AS origin)
FROM main.findings
LEFT JOIN main.lineage USING (repo_id, subfolder)
ANTI JOIN shareable.private_repos USING (repo_id);
