-- One row for each repo of the crawl, numbered from the most downloaded.
CREATE TEMPORARY TABLE ranked_repos AS
WITH owners AS (
    SELECT owner, row_number() OVER (ORDER BY owner)::INTEGER AS owner_key
    FROM (SELECT DISTINCT owner_of(repo_id) AS owner FROM crawl_repos)
)

SELECT
    row_number() OVER (ORDER BY downloads DESC NULLS LAST, repo_id)::INTEGER AS repo_key,
    if(found_by = 'path', NULL, owner_key) AS owner_key, -- a local folder has no owner
    repo_id,
    revision,
    downloads,
    creation_time(created_at) AS created_at,
    status,
    found_by
FROM crawl_repos
JOIN owners ON owner = owner_of(repo_id);

-- One row for each (repo, folder). The lowest key of a group is its most downloaded member.
CREATE TEMPORARY TABLE folders AS
SELECT
    row_number() OVER (ORDER BY repo_key, is_copy, subfolder)::INTEGER AS folder_key,
    repo_key,
    input_key,
    subfolder,
    is_copy,
    has_tokenizer
FROM folder_inputs
JOIN ranked_repos USING (repo_id)
JOIN inputs USING (input_key);

CREATE TEMPORARY VIEW folders_with_inputs AS
FROM folders JOIN ranked_repos USING (repo_key) JOIN inputs USING (input_key, has_tokenizer) WHERE has_tokenizer;

-- One row for each tokenizer.
CREATE TABLE tokenizer_folders AS
SELECT
    folder_key, repo_key, owner_key, input_key, tokenizer_key,
    repo_id, subfolder, revision, downloads, created_at, is_copy,
    NOT is_copy AND is_surveyed AS is_counted,
    base_key, base_basis, unread_base, custom_key, has_base
FROM folders_with_inputs
JOIN folder_bases USING (repo_id, subfolder)
ORDER BY folder_key;

-- The folders that have a model config and no tokenizer.
CREATE TABLE bare_models AS
SELECT repo_key, owner_key, input_key, repo_id, subfolder, downloads
FROM folders
JOIN ranked_repos USING (repo_key)
WHERE NOT has_tokenizer;

-- Every repo, once for each of its tokenizers.
CREATE TABLE crawled AS
SELECT
    repo_key,
    ranked_repos.owner_key,
    ranked_repos.downloads,
    status,
    found_by,
    folder_key,
    if(is_copy, NULL, tokenizer_key) AS tokenizer_key,
    repo_key IN (SELECT repo_key FROM folders_with_inputs WHERE is_readable) AS is_parsed
FROM ranked_repos
LEFT JOIN tokenizer_folders USING (repo_key)
ORDER BY repo_key;

CREATE TABLE damaged_repos AS
SELECT repo_id, left(string_agg(describe_damage(damage), '; ' ORDER BY folder_key), 1000) AS damage
FROM folders_with_inputs
WHERE damage != []
GROUP BY repo_id;

DROP TABLE folder_bases;
