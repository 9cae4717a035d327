-- Question: Which owners have private repos in this crawl?
-- Grain: an owner with at least one private repo
SELECT
    coalesce(owner, '') AS owner,
    count(*) FILTER (is_private) AS private_repos,
    count(*) FILTER (NOT is_private) AS public_repos
FROM repos
GROUP BY ALL
HAVING private_repos > 0
