-- Holds: No folder of a repo is in a crawl twice
SELECT repo_id, subfolder FROM tokenizer_folders GROUP BY repo_id, subfolder HAVING count(*) > 1
