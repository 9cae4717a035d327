-- Question: Which of the changes since the previous crawl reach the most users?
-- Grain: one of the 20 most downloaded changes
SELECT
    repo_id, location(repo_id, subfolder) AS tokenizer, change, detail, downloads,
    repo_id IN (SELECT repo_id FROM crawl_repos) AS has_page,
    count(*) OVER () AS change_total
FROM changes
ORDER BY downloads DESC NULLS LAST, tokenizer, change
LIMIT 20
