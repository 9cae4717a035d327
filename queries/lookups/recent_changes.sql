-- Question: Which of the changes since the previous crawl reach the most users?
-- Grain: one of the 50 most downloaded changes
SELECT location(repo_id, subfolder) AS tokenizer, change, detail, downloads
FROM changes
ORDER BY downloads DESC NULLS LAST, tokenizer
LIMIT 50
