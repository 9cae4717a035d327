-- Question: How many tokenizers, repos, owners and downloads has each verdict, and each of its causes?
-- Grain: a verdict with a cause, or without one for its total
WITH by_repo AS (
    SELECT verdict, cause, grouping(cause) = 1 AS is_total, repo_id, downloads, count(*) AS tokenizers
    FROM verdict_rows
    GROUP BY verdict, repo_id, downloads, ROLLUP (cause)
)

SELECT
    verdict,
    cause,
    sum(by_repo.tokenizers)::BIGINT AS tokenizers,
    count(*) AS repos,
    count(DISTINCT owner_of(repo_id)) AS owners,
    sum(by_repo.downloads)::BIGINT AS downloads
FROM by_repo
WHERE is_total OR cause IS NOT NULL
GROUP BY verdict, cause
ORDER BY downloads DESC NULLS LAST, repos DESC, cause
