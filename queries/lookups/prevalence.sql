-- Question: In how many repos of the crawl does each rule fire?
-- Grain: a rule that fires somewhere
WITH uses AS (FROM input_repos SEMI JOIN counted_inputs USING (input_key))

SELECT code, sum(repos)::BIGINT AS repos
FROM (SELECT DISTINCT code, repo_group, repos FROM uses JOIN input_findings USING (input_key))
GROUP BY code
UNION ALL
SELECT NULL, coalesce(sum(repos), 0)::BIGINT FROM (SELECT DISTINCT repo_group, repos FROM uses)
