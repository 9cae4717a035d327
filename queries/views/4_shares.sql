-- The Wilson score interval at 95%; `side` is -1 or 1.
CREATE MACRO wilson(n, total, side) AS
    (n + 1.96 ** 2 / 2 + side * 1.96 * sqrt(n * (total - n) / total + 1.96 ** 2 / 4)) / (total + 1.96 ** 2);

CREATE MACRO share(n, total) AS round(n / nullif(total, 0), 9);

CREATE MACRO share_bound(n, total, side) AS
    CASE WHEN getvariable('is_sample') THEN greatest(round(wilson(n, total, side), 6), 0) END;

-- Counts each answer by repos, distinct tokenizers, owners and downloads.
-- `answers` names a table with `answer` and the key columns of `counted`. All its rows make the totals,
-- so a row whose answer is NULL is in the population without being in any result row.
CREATE MACRO shares(answers) AS TABLE
WITH answered AS MATERIALIZED (
    SELECT answer, repo_key, owner_key, tokenizer_key, placement_key, downloads FROM query_table(answers)
),

by_repo AS (
    SELECT answer, count(*) AS repos, count(DISTINCT owner_key) AS owners, sum(downloads)::BIGINT AS downloads
    FROM (SELECT DISTINCT answer, repo_key, owner_key, downloads FROM answered WHERE answer IS NOT NULL)
    GROUP BY answer
),

by_tokenizer AS (
    SELECT answer, count(DISTINCT tokenizer_key) AS tokenizers, min(placement_key) AS placement_key
    FROM answered
    GROUP BY answer
),

totals AS (
    SELECT
        count(*) AS repo_total,
        count(DISTINCT owner_key) AS owner_total,
        sum(downloads)::BIGINT AS download_total,
        (SELECT count(DISTINCT tokenizer_key) FROM answered) AS tokenizer_total
    FROM (SELECT DISTINCT repo_key, owner_key, downloads FROM answered)
)

SELECT
    answer,
    repos,
    repo_total,
    share(repos, repo_total) AS repo_share,
    tokenizers,
    tokenizer_total,
    share(tokenizers, tokenizer_total) AS tokenizer_share,
    owners,
    owner_total,
    share(owners, owner_total) AS owner_share,
    by_repo.downloads,
    download_total,
    share(by_repo.downloads, download_total) AS download_share,
    share_bound(repos, repo_total, -1) AS repo_share_low,
    share_bound(repos, repo_total, 1) AS repo_share_high,
    example.repo_id AS example_repo_id,
    example.subfolder AS example_subfolder,
    example.revision AS example_revision
FROM by_repo
JOIN by_tokenizer USING (answer)
CROSS JOIN totals
LEFT JOIN placements AS example USING (placement_key);

-- The share of repos with each tracked trait, for a table of (period, repo_key, profile_key).
CREATE MACRO traits(periods) AS TABLE
WITH per_repo AS (
    SELECT
        period,
        bool_or(sentinel_order = 'reversed') AS is_reversed,
        bool_or(tag_pair_count > 0) AS has_tags,
        bool_or(NOT loads_v4) AS fails_v4,
        bool_or(NOT loads_v5) AS fails_v5
    FROM query_table(periods)
    JOIN profiles USING (profile_key)
    GROUP BY period, repo_key
),

per_period AS (
    SELECT
        period,
        count(*) AS repo_total,
        unnest(['reversed sentinels', 'paired tags', 'a predicted failure on 4.57', 'a predicted failure on 5']) AS answer,
        unnest([
            count(*) FILTER (is_reversed), count(*) FILTER (has_tags), count(*) FILTER (fails_v4), count(*) FILTER (fails_v5)
        ]) AS repos
    FROM per_repo
    GROUP BY period
)

SELECT
    period,
    answer,
    repos,
    repo_total,
    share(repos, repo_total) AS repo_share,
    share_bound(repos, repo_total, -1) AS repo_share_low,
    share_bound(repos, repo_total, 1) AS repo_share_high
FROM per_period;
