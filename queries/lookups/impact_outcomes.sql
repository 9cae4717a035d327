-- Question: How do the tokenizers in `matches` fare under each release?
-- Grain: a release and an outcome; a repo with several tokenizers may be in several rows
-- Given: matches
SELECT release, outcome, count(*) AS repos, coalesce(sum(downloads), 0)::BIGINT AS downloads
FROM (
    SELECT DISTINCT release, outcome, repo_id, downloads
    FROM matches
    JOIN outcomes USING (repo_id, subfolder)
)
GROUP BY release, outcome
ORDER BY release_order(release), list_position(['works', 'stub', 'fails'], outcome)
