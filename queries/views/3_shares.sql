-- The Wilson score interval at 95%; `side` is -1 or 1.
CREATE MACRO wilson(n, total, side) AS
    (n + 1.96 ** 2 / 2 + side * 1.96 * sqrt(n * (total - n) / total + 1.96 ** 2 / 4)) / (total + 1.96 ** 2);

CREATE MACRO share(n, total) AS round(n / nullif(total, 0), 9);

CREATE MACRO share_bound(n, total, side) AS
    CASE WHEN getvariable('is_sample') THEN greatest(round(wilson(n, total, side), 6), 0) END;

-- The four weights of each answer. The tables have `answer` and what their names say, with no row twice in
-- `repo_answers`. All their rows make the totals, so a null answer is in the population and in no result row.
CREATE MACRO tally(repo_answers, owner_answers, tokenizer_answers, examples) AS TABLE
WITH by_repo AS (
    SELECT answer, sum(repos)::BIGINT AS repos, sum(downloads)::BIGINT AS downloads
    FROM query_table(repo_answers)
    GROUP BY answer
),

owner_blocks AS MATERIALIZED (
    SELECT answer, owner_block, bit_or(owner_bits) AS bits FROM query_table(owner_answers) GROUP BY answer, owner_block
),

by_owner AS (
    SELECT answer, sum(bit_count(bits))::BIGINT AS owners FROM owner_blocks GROUP BY answer
),

by_tokenizer AS (
    SELECT answer, count(DISTINCT tokenizer_key) AS tokenizers, min(folder_key) AS folder_key
    FROM query_table(tokenizer_answers)
    GROUP BY answer
),

totals AS (
    SELECT
        sum(repos)::BIGINT AS repo_total,
        sum(downloads)::BIGINT AS download_total,
        (SELECT sum(n)::BIGINT FROM (SELECT bit_count(bit_or(bits)) AS n FROM owner_blocks GROUP BY owner_block)) AS owner_total,
        (SELECT count(DISTINCT tokenizer_key) FROM query_table(tokenizer_answers)) AS tokenizer_total
    FROM (SELECT DISTINCT repo_group, repos, downloads FROM query_table(repo_answers))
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
JOIN by_owner USING (answer)
JOIN by_tokenizer USING (answer)
CROSS JOIN totals
LEFT JOIN (FROM query_table(examples) SEMI JOIN by_tokenizer USING (folder_key)) AS example USING (folder_key);

-- Counts each answer by repos, distinct tokenizers, owners and downloads.
-- `answers` names a table with `answer` and the key columns of `counted`.
CREATE MACRO shares(answers) AS TABLE
WITH answered AS MATERIALIZED (
    SELECT answer, repo_key, owner_key, tokenizer_key, folder_key, downloads FROM query_table(answers)
),

answered_repos AS MATERIALIZED (
    SELECT DISTINCT answer, repo_key AS repo_group, 1 AS repos, downloads FROM answered
),

answered_owners AS (SELECT answer, block_of(owner_key) AS owner_block, bit_of(owner_key) AS owner_bits FROM answered)

FROM tally('answered_repos', 'answered_owners', 'answered', 'tokenizer_folders');

-- The same, and far quicker, where the answer depends on the files alone.
-- `answers` names a table with `answer` and `input_key`, drawn from `counted_inputs` or `candidate_inputs`.
CREATE MACRO input_shares(answers) AS TABLE
WITH answered AS MATERIALIZED (SELECT answer, input_key FROM query_table(answers)),

answered_repos AS MATERIALIZED (
    SELECT DISTINCT answer, repo_group, repos, downloads FROM answered JOIN input_repos USING (input_key)
),

answered_owners AS (FROM answered JOIN input_owners USING (input_key)),

answered_tokenizers AS MATERIALIZED (
    SELECT answer, tokenizer_key, folder_key FROM answered JOIN input_examples USING (input_key)
)

FROM tally('answered_repos', 'answered_owners', 'answered_tokenizers', 'input_examples');

-- The share of repos with each tracked trait, for a table like `yearly_traits` that has a `period`.
CREATE MACRO traits(periods) AS TABLE
SELECT
    *,
    share(repos, repo_total) AS repo_share,
    share_bound(repos, repo_total, -1) AS repo_share_low,
    share_bound(repos, repo_total, 1) AS repo_share_high,
    CASE
        WHEN answer IN ('extra_ids = 100', 'reversed sentinels') THEN 'T5 repos'
        WHEN answer = 'custom tokens' THEN 'repos with a known base'
        WHEN contains(answer, ' from ') THEN 'observed repos'
        ELSE 'repos'
    END AS population,
    row_number() OVER (ORDER BY period DESC, answer != 'custom tokens', answer DESC) = 1 AS is_subject
FROM (
    SELECT period, answer, sum(repos)::BIGINT AS repos, sum(repo_total)::BIGINT AS repo_total
    FROM query_table(periods)
    GROUP BY period, answer
)
WHERE repo_total > 0
ORDER BY period, answer;
