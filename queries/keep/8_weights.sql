-- What each input weighs, so that a question need not visit every repo. Checkpoint copies are left out.

-- Repos with the same set of inputs give the same answers, and so make one group.
CREATE TABLE input_repos AS
WITH by_repo AS (
    SELECT list_sort(list(DISTINCT input_key)) AS input_keys, any_value(downloads) AS downloads
    FROM tokenizer_folders
    WHERE NOT is_copy
    GROUP BY repo_key
),

groups AS (
    SELECT
        input_keys,
        row_number() OVER (ORDER BY input_keys)::INTEGER AS repo_group,
        count(*) AS repos,
        sum(downloads)::BIGINT AS downloads
    FROM by_repo
    GROUP BY input_keys
)

SELECT unnest(input_keys) AS input_key, repo_group, repos, downloads FROM groups;

CREATE TABLE input_owners AS
SELECT input_key, block_of(owner_key) AS owner_block, bit_or(bit_of(owner_key)) AS owner_bits
FROM tokenizer_folders
WHERE NOT is_copy
GROUP BY ALL
ORDER BY owner_block, input_key;

-- The most downloaded tokenizer with each input.
CREATE TABLE input_examples AS
SELECT input_key, tokenizer_key, folder_key, repo_id, subfolder, revision
FROM tokenizer_folders
WHERE folder_key IN (SELECT min(folder_key) FROM tokenizer_folders WHERE NOT is_copy GROUP BY input_key);

-- The number of repos with each tracked trait, by the year of their creation.
CREATE TABLE yearly_traits AS
WITH per_repo AS (
    SELECT year, bool_or(COLUMNS(* EXCLUDE (year, repo_key, folder_key)))
    FROM tracked_traits('tokenizer_folders')
    GROUP BY year, repo_key
)

SELECT year, trait_label(trait, before, after) AS answer, count(*) FILTER (has_trait) AS repos, count(*) AS repo_total
FROM (UNPIVOT per_repo ON COLUMNS(* EXCLUDE (year)) INTO NAME trait VALUE has_trait)
LEFT JOIN compared_builds ON true
GROUP BY ALL;
