-- One row for each repo of the crawl, numbered from the most downloaded.
CREATE TEMPORARY TABLE ranked_repos AS
WITH owners AS (
    SELECT owner, row_number() OVER (ORDER BY owner)::INTEGER AS owner_key
    FROM (SELECT DISTINCT owner_of(repo_id) AS owner FROM crawl_repos)
)

SELECT
    row_number() OVER (ORDER BY downloads DESC NULLS LAST, repo_id)::INTEGER AS repo_key,
    owner_key,
    repo_id,
    revision,
    downloads,
    creation_time(created_at) AS created_at,
    base_model,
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

-- The oldest repo of the crawl with each vocabulary.
CREATE TABLE vocabulary_roots AS
WITH oldest AS (
    SELECT vocabulary_id, arg_min(folder_key, (coalesce(created_at, 'infinity'), folder_key)) AS folder_key
    FROM folders_with_inputs
    WHERE vocabulary_id IS NOT NULL AND NOT is_copy
    GROUP BY vocabulary_id
)

SELECT
    vocabulary_id,
    location(repo_id, subfolder) AS root,
    -- Without a date it only lends the vocabulary its name; nothing says that it came first.
    if(created_at IS NULL, NULL, folder_key) AS root_key
FROM oldest
JOIN folders_with_inputs USING (vocabulary_id, folder_key);

-- One row for each tokenizer, with its base: that of its declared base model if crawled, else its vocabulary's root.
CREATE TABLE tokenizer_folders AS
WITH declared AS (
    SELECT repo_id AS base_model, family, min(folder_key) AS declared_key
    FROM folders_with_inputs
    WHERE NOT is_copy AND repo_id IN (SELECT base_model FROM ranked_repos)
    GROUP BY repo_id, family
),

based AS (
    SELECT
        folder_key, repo_key, owner_key, input_key, tokenizer_key,
        repo_id, subfolder, revision, downloads, created_at, is_copy,
        NOT is_copy AND is_surveyed AS is_counted,
        coalesce(nullif(declared_key, folder_key), nullif(root_key, folder_key)) AS base_key,
        CASE
            WHEN declared_key != folder_key THEN 'declared base model'
            WHEN root_key != folder_key THEN 'same vocabulary'
            WHEN root_key = folder_key THEN 'oldest of its vocabulary'
            ELSE 'unknown'
        END AS base_basis,
        false AS has_hidden_base -- an export sets it
    FROM folders_with_inputs
    LEFT JOIN declared USING (base_model, family)
    LEFT JOIN vocabulary_roots USING (vocabulary_id)
)

FROM based
LEFT JOIN (SELECT folder_key AS base_key, input_key AS base_input_key FROM folders) USING (base_key)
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
