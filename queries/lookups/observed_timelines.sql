-- Question: For how many repos of the report's population did real loads make a timeline, and for how many a whole one?
-- Grain: one row
WITH by_input AS (SELECT input_key, bool_and(effect != 'unknown') AS is_whole FROM input_timeline GROUP BY input_key),

by_repo AS (
    SELECT
        any_value(downloads) AS downloads,
        bool_or(is_whole IS NOT NULL) AS is_observed,
        bool_and(coalesce(is_whole, false)) AS is_whole
    FROM counted
    LEFT JOIN by_input USING (input_key)
    GROUP BY repo_key
)

SELECT
    count(*) FILTER (is_observed) AS repos,
    count(*) FILTER (is_observed AND NOT is_whole) AS repos_with_gaps,
    count(*) AS repo_total,
    share(coalesce(sum(downloads) FILTER (is_observed), 0), sum(downloads)) AS download_share
FROM by_repo
