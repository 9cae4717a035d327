-- Question: Which repos could give their vocabulary to the tokenizer of $repo_id?
-- Grain: a repo with a tokenizer at its root: one of $named, the base in this crawl, or one that looks alike; the likeliest first
WITH working AS (
    SELECT DISTINCT input_key FROM input_outcomes WHERE outcome = 'works' AND release IN (newest(4), newest(5))
),

found AS (
    SELECT
        repo_id,
        revision,
        files,
        downloads,
        input_key IN (FROM working) AS works,
        repo_id IN (SELECT unnest($named::VARCHAR[])) AS is_named,
        repo_id IN (SELECT base_repo_id FROM lineage WHERE repo_id = $repo_id AND basis = 'declared base model') AS is_base,
        -- Only these two families tell enough without a vocabulary, and a wrong donor is worse than none.
        family = $family AND family IN ('t5', 'donut') AND variant = $variant AND fields = $fields::VARCHAR[]
        AND (model_vocab_size = $model_vocab_size::BIGINT OR sentinel_0_id = $sentinel_0_id::BIGINT)
        AND coalesce(model_vocab_size = $model_vocab_size::BIGINT, true)
        AND coalesce(sentinel_0_id = $sentinel_0_id::BIGINT, true) AS is_alike
    FROM candidates
    WHERE subfolder = '' AND repo_id != $repo_id AND getvariable('has_hub_names')
)

SELECT
    repo_id,
    revision,
    files,
    works,
    if(is_base, 'the store has as its base', 'is only the most downloaded of its kind and size in the store') AS basis
FROM found
WHERE is_named OR works AND (is_base OR is_alike)
ORDER BY is_named DESC, is_base DESC, downloads DESC NULLS LAST, repo_id
LIMIT 10
