-- The working tables. Integer keys keep distinct counts cheap at millions of repos.

-- One row for each distinct set of facts.
CREATE TABLE profile_keys AS
SELECT
    profile_id,
    row_number() OVER (ORDER BY profile_id)::INTEGER AS profile_key,
    dense_rank() OVER (ORDER BY tokenizer_id)::INTEGER AS tokenizer_key,
    family,
    loads_v4,
    loads_v5,
    finding_codes,
    -- The short id keeps apart two schemas that begin alike.
    concat(left(array_to_string(fields[:4], ', '), 80), ' and ' || nullif(greatest(len(fields) - 4, 0), 0) || ' more')
    || ' [' || left(schema_id, 8) || ']' AS schema_label
FROM facts
JOIN verdicts USING (profile_id);

CREATE VIEW profiles AS
SELECT facts.*, profile_keys.* EXCLUDE (profile_id, family) FROM facts JOIN profile_keys USING (profile_id);

CREATE TABLE profile_findings AS
SELECT profile_key, code, severity, message, breaks_v4, breaks_v5
FROM rule_results
JOIN profile_keys USING (profile_id)
WHERE fires;

CREATE VIEW fileset_profiles AS
SELECT fileset_id, profile_key, tokenizer_key, family FROM filesets JOIN profile_keys USING (profile_id);

-- One row for each repo of the crawl, numbered from the most downloaded.
CREATE TABLE ranked_repos AS
SELECT
    row_number() OVER (ORDER BY downloads DESC NULLS LAST, repo_id)::INTEGER AS repo_key,
    hash(owner_of(repo_id)) AS owner_key,
    * EXCLUDE (snapshot_id) REPLACE (creation_time(created_at) AS created_at)
FROM crawl_repos;

-- One row for each (repo, folder). The lowest key of a group is its most downloaded member.
CREATE TABLE placements AS
SELECT
    row_number() OVER (ORDER BY repo_key, is_copy, subfolder)::INTEGER AS placement_key,
    repo_key,
    owner_key,
    profile_key,
    tokenizer_key,
    repo_id,
    subfolder,
    revision,
    downloads,
    created_at,
    is_copy,
    NOT is_copy AND is_surveyed(family) AS is_counted
FROM crawl_folders
JOIN ranked_repos USING (repo_id)
JOIN fileset_profiles USING (fileset_id);

CREATE VIEW placed AS
SELECT placements.*, profiles.* EXCLUDE (profile_key, tokenizer_key) FROM placements JOIN profiles USING (profile_key);

-- The populations that questions draw on: every repo, every tokenizer but checkpoint copies, and those surveyed.
CREATE VIEW crawled AS
SELECT
    repo_key,
    ranked_repos.owner_key,
    ranked_repos.downloads,
    status,
    found_by,
    placement_key,
    if(is_copy, NULL, tokenizer_key) AS tokenizer_key,
    repo_key IN (SELECT repo_key FROM placed WHERE is_readable) AS is_parsed
FROM ranked_repos
LEFT JOIN placements USING (repo_key);

CREATE VIEW candidates AS FROM placed WHERE NOT is_copy;
CREATE VIEW counted AS FROM placed WHERE is_counted;
