-- Question: Which of `chosen` behave differently across $builds, or against the prediction?
-- Grain: a representative of a variant, the most downloaded first
-- Given: chosen
WITH results AS (
    SELECT * FROM chosen JOIN verified USING (repo_id, subfolder) WHERE list_contains($builds, transformers)
)

SELECT
    repo_id,
    subfolder,
    revision,
    repos,
    downloads,
    list_filter([
        if(count(DISTINCT loads) > 1, 'outcome', NULL),
        if(count(DISTINCT sentinel_ids) > 1, 'sentinel ids', NULL),
        if(count(DISTINCT tag_ids) > 1, 'tag ids', NULL),
        if(count(DISTINCT encodings) > 1, 'encodings', NULL)
    ], lambda aspect: aspect IS NOT NULL) AS differs_in,
    coalesce(list(transformers ORDER BY transformers) FILTER (loads != predicted), []) AS mispredicted_under,
    coalesce(list(concat(transformers, ' ', outcome, ': ', error) ORDER BY transformers) FILTER (error IS NOT NULL), [])
        AS errors,
    bool_or(loads IS NULL) AS is_undecided
FROM results
GROUP BY repo_id, subfolder, revision, repos, downloads
HAVING differs_in != [] OR mispredicted_under != [] OR is_undecided
ORDER BY downloads DESC, repos DESC, repo_id, subfolder
