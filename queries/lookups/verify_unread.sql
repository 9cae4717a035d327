-- Question: Why is there nothing to load, in a crawl that has no whole tokenizer folder?
-- Grain: one of the first three repos
SELECT
    repo_id,
    CASE
        WHEN status != 'ok' THEN concat_ws(': ', status, reason)
        WHEN found_by = 'cache' THEN reason
        ELSE 'a single file cannot be loaded; name its folder'
    END AS why
FROM crawl_repos
ORDER BY repo_id
LIMIT 3
