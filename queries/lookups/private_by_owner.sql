-- Question: Which owners have repos that `withheld_repos` leaves out?
-- Grain: an owner with at least one such repo
SELECT
    coalesce(owner_of(repo_id), '') AS owner,
    count(*) FILTER (is_left_out) AS private_repos,
    count(*) FILTER (is_left_out IS NOT true) AS public_repos
FROM crawl_repos
LEFT JOIN withheld_repos USING (repo_id)
GROUP BY ALL
HAVING private_repos > 0
