-- Question: For how many repos outside `matches` could one of these rules not be checked?
-- Grain: one row
-- Given: where_matches, matches
SELECT count(DISTINCT repo_id) AS unchecked_repos
FROM where_matches
JOIN unchecked USING (repo_id, subfolder)
WHERE list_contains($codes::VARCHAR[], code) AND repo_id NOT IN (SELECT repo_id FROM matches)
