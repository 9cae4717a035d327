-- Question: For how many repos of the report's population did real loads show what an upgrade does?
-- Grain: one row
WITH by_repo AS (
    SELECT any_value(downloads) AS downloads, bool_and(effect IS NOT NULL) AS is_observed, bool_or(is_english_only) AS is_older
    FROM counted
    JOIN input_upgrades USING (input_key)
    GROUP BY repo_key
)

SELECT
    count(*) FILTER (is_observed) AS repos,
    count(*) FILTER (is_older) AS english_only_repos,
    count(*) AS repo_total,
    share(coalesce(sum(downloads) FILTER (is_observed), 0), sum(downloads)) AS download_share,
    (SELECT any_value(basis) FROM compared_builds) AS basis
FROM by_repo
