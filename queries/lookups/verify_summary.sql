-- Question: How did `matches` fare under each of the builds $builds?
-- Grain: a build of transformers
-- Given: matches
WITH results AS (
    SELECT repo_id, downloads, transformers, variant_id, loads, predicted
    FROM matches
    JOIN (SELECT DISTINCT variant_id, transformers, loads, predicted FROM input_verifications) USING (variant_id)
    WHERE list_contains($builds, transformers)
),

by_repo AS (
    SELECT transformers, repo_id, any_value(downloads) AS downloads, bool_or(NOT loads) AS is_failing
    FROM results
    GROUP BY transformers, repo_id
),

repo_counts AS (
    SELECT
        transformers,
        count(*) AS repos,
        count(*) FILTER (is_failing) AS failing_repos,
        share(coalesce(sum(downloads) FILTER (is_failing), 0), sum(downloads)) AS failing_download_share
    FROM by_repo
    GROUP BY transformers
)

SELECT
    transformers,
    count(DISTINCT variant_id) AS variants,
    count(DISTINCT variant_id) FILTER (loads) AS loaded,
    count(DISTINCT variant_id) FILTER (NOT loads) AS failed,
    count(DISTINCT variant_id) FILTER (loads IS NULL) AS undecided,
    count(DISTINCT variant_id) FILTER (loads = predicted) AS predicted_right,
    count(DISTINCT variant_id) FILTER (loads != predicted) AS predicted_wrong,
    repos,
    failing_repos,
    failing_download_share
FROM results
JOIN repo_counts USING (transformers)
GROUP BY transformers, repos, failing_repos, failing_download_share
ORDER BY list_position($builds, transformers)
