-- Holds: No repo is in a crawl twice
SELECT repo_id FROM crawl_repos GROUP BY repo_id HAVING count(*) > 1
