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

-- The number of repos with each tracked trait, by the year of their creation. As in the question on sentinel
-- order, that trait is of T5 repos only. The view `input_traits` names the same traits.
CREATE TABLE yearly_traits AS
WITH per_repo AS (
    SELECT
        year(created_at) AS year,
        bool_or(family = 't5') AS is_t5,
        bool_or(family = 't5' AND sentinel_order = 'reversed') AS is_reversed,
        bool_or(tag_pair_count > 0) AS has_tags,
        bool_or(fails_v4) AS fails_v4,
        bool_or(fails_v5) AS fails_v5
    FROM tokenizer_folders
    JOIN (
        SELECT *, NOT loads_under(predicted, 4) AS fails_v4, NOT loads_under(predicted, 5) AS fails_v5 FROM inputs
    ) USING (input_key)
    WHERE is_counted
    GROUP BY year, repo_key
)

SELECT
    year,
    unnest(['reversed sentinels', 'paired tags', 'a predicted failure on 4.57', 'a predicted failure on 5']) AS answer,
    unnest([
        count(*) FILTER (is_reversed), count(*) FILTER (has_tags), count(*) FILTER (fails_v4), count(*) FILTER (fails_v5)
    ]) AS repos,
    unnest([count(*) FILTER (is_t5), count(*), count(*), count(*)]) AS repo_total
FROM per_repo
GROUP BY year;
