-- Question: How much of the crawl does `matches` cover?
-- Grain: one row
-- Given: matches
WITH marked AS (
    SELECT repo_id, any_value(owner_key) AS owner_key, any_value(downloads) AS downloads, bool_or(is_match) AS is_match
    FROM tokenizer_folders
    LEFT JOIN (SELECT repo_id, subfolder, true AS is_match FROM matches) USING (repo_id, subfolder)
    GROUP BY repo_id
)

SELECT
    count(*) FILTER (is_match) AS repos,
    count(*) AS repo_total,
    share(repos, repo_total) AS repo_share,
    count(DISTINCT owner_key) FILTER (is_match) AS owners,
    count(DISTINCT owner_key) AS owner_total,
    share(owners, owner_total) AS owner_share,
    coalesce(sum(marked.downloads) FILTER (is_match), 0)::BIGINT AS downloads,
    coalesce(sum(marked.downloads), 0)::BIGINT AS download_total,
    share(coalesce(sum(marked.downloads) FILTER (is_match), 0), download_total) AS download_share,
    (SELECT count(DISTINCT variant_id) FROM matches) AS variants
FROM marked
