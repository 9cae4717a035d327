-- Question: How did the cases of `verify_results` fare under each build?
-- Grain: a build of transformers
WITH results AS (
    SELECT verify_cases.repo_id, downloads, position, transformers, case_id, loads, predicted
    FROM verify_cases
    JOIN verify_results USING (case_id)
),

by_repo AS (
    SELECT position, repo_id, any_value(downloads) AS downloads, bool_or(NOT loads) AS is_failing
    FROM results
    GROUP BY position, repo_id
),

repo_counts AS (
    SELECT
        position,
        count(*) AS repos,
        count(*) FILTER (is_failing) AS failing_repos,
        share(coalesce(sum(downloads) FILTER (is_failing), 0), sum(downloads)) AS failing_download_share
    FROM by_repo
    GROUP BY position
)

SELECT
    transformers,
    count(DISTINCT case_id) AS variants,
    count(DISTINCT case_id) FILTER (loads) AS loaded,
    count(DISTINCT case_id) FILTER (NOT loads) AS failed,
    count(DISTINCT case_id) FILTER (loads IS NULL) AS undecided,
    count(DISTINCT case_id) FILTER (loads = predicted) AS predicted_right,
    count(DISTINCT case_id) FILTER (loads != predicted) AS predicted_wrong,
    repos,
    failing_repos,
    failing_download_share
FROM results
JOIN repo_counts USING (position)
GROUP BY position, transformers, repos, failing_repos, failing_download_share
ORDER BY position
