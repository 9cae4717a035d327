-- Holds: The statuses add up to the repos that the manifest counts
SELECT count(DISTINCT repo_key) AS found, getvariable('repo_count') AS expected FROM crawled HAVING found != expected
