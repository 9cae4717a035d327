-- Question: Which files does each of `chosen` consist of, and under which builds is it verified?
-- Grain: a representative of a variant
-- Given: chosen
WITH settled AS (
    SELECT variant_id, list(DISTINCT build_id) AS build_ids
    FROM input_verifications
    WHERE outcome = 'fails' OR ordinary_tokens IS NOT NULL
    GROUP BY variant_id
)

SELECT repo_id, subfolder, revision, fileset_id, files, coalesce(build_ids, []) AS build_ids
FROM chosen
JOIN crawl_folders USING (repo_id, subfolder)
LEFT JOIN settled USING (variant_id)
WHERE reading != 'single'
ORDER BY covered_share, repo_id, subfolder
