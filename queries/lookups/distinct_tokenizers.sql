-- Question: What are the $limit most used distinct tokenizers like?
-- Grain: a distinct tokenizer, with the facts of its most downloaded repo
WITH uses AS (
    SELECT tokenizer_key, min(placement_key) AS placement_key, count(*) AS repos, sum(downloads)::BIGINT AS downloads
    FROM (
        SELECT tokenizer_key, min(placement_key) AS placement_key, any_value(downloads) AS downloads
        FROM counted
        GROUP BY tokenizer_key, repo_key
    )
    GROUP BY tokenizer_key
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
    verdict_label(loads_v4) AS loads_v4,
    verdict_label(loads_v5) AS loads_v5,
    array_to_string(finding_codes, ' ') AS findings,
    tokenizer_total
FROM most_used
JOIN placed USING (placement_key)
ORDER BY repos DESC, placement_key
