-- Question: In how many repos of the crawl does each rule fire?
-- Grain: a rule that fires somewhere
SELECT code, count(DISTINCT repo_key) AS repos
FROM counted
JOIN profile_findings USING (profile_key)
GROUP BY code
UNION ALL
SELECT NULL, count(DISTINCT repo_key) FROM counted
