-- Holds: No folder of a repo is in a crawl twice
SELECT repo_id, subfolder FROM placements GROUP BY repo_id, subfolder HAVING count(*) > 1
