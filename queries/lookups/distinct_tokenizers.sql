-- Question: What are the $limit most used distinct tokenizers like?
-- Grain: a distinct tokenizer, with the facts of its most downloaded repo
WITH examples AS (FROM input_examples SEMI JOIN counted_inputs USING (input_key)),

uses AS (
    SELECT tokenizer_key, min(placement_key) AS placement_key, sum(repos)::BIGINT AS repos, sum(downloads)::BIGINT AS downloads
    FROM (
        SELECT tokenizer_key, repo_group, repos, downloads, min(placement_key) AS placement_key
        FROM examples
        JOIN input_repos USING (input_key)
        GROUP BY ALL
    )
    GROUP BY tokenizer_key
),

current_outcomes AS (
    SELECT
        input_key,
        any_value(outcome) FILTER (release = newest(4)) AS outcome_v4,
        any_value(outcome) FILTER (release = newest(5)) AS outcome_v5
    FROM input_outcomes
    GROUP BY input_key
),

most_used AS (
    SELECT *, count(*) OVER () AS tokenizer_total FROM uses ORDER BY repos DESC, placement_key LIMIT $limit
)

SELECT
    repo_id,
    subfolder,
    revision,
    repos,
    most_used.downloads,
    variant,
    extra_ids,
    sentinel_count,
    sentinel_order,
    tag_pair_count,
    coalesce(outcome_v4, 'unknown') AS outcome_v4,
    coalesce(outcome_v5, 'unknown') AS outcome_v5,
    array_to_string(finding_codes, ' ') AS findings,
    tokenizer_total
FROM most_used
JOIN examples USING (placement_key)
JOIN inputs USING (input_key)
JOIN current_outcomes USING (input_key)
ORDER BY repos DESC, placement_key
