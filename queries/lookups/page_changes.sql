-- Question: What are all the changes since the previous crawl?
-- Grain: a change, the most downloaded first
SELECT repo_id, subfolder, change, detail, downloads, repo_id IN (SELECT repo_id FROM crawl_repos) AS has_page
FROM changes
ORDER BY downloads DESC NULLS LAST, repo_id, subfolder, change
