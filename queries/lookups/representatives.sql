-- Question: Which few of `matches` stand for its variants, up to the share $cover of its downloads?
-- Grain: a variant, with its most downloaded member
-- Given: matches
WITH members AS (
    SELECT
        *,
        -- A repo's downloads count once, for its main tokenizer, however many folders it has.
        row_number() OVER (PARTITION BY repo_id ORDER BY is_copy, subfolder) = 1 AS is_main
    FROM matches
),

variants AS (
    SELECT
        variant_id,
        first({'repo_id': repo_id, 'subfolder': subfolder, 'revision': revision}
            ORDER BY is_copy, downloads DESC NULLS LAST, repo_id, subfolder) AS chosen,
        count(DISTINCT repo_id) AS repos,
        coalesce(sum(members.downloads) FILTER (is_main), 0)::BIGINT AS downloads,
        count(*) FILTER (is_main) AS main_repos
    FROM members
    GROUP BY variant_id
),

-- Local folders have no downloads, so there each counts as one.
weighted AS (
    SELECT *, if(sum(downloads) OVER () > 0, downloads, main_repos) AS weight FROM variants
),

running AS (
    SELECT
        *,
        sum(weight) OVER (ORDER BY weight DESC, repos DESC, chosen ROWS UNBOUNDED PRECEDING) AS covered,
        sum(weight) OVER () AS total
    FROM weighted
)

SELECT
    chosen.repo_id,
    chosen.subfolder,
    chosen.revision,
    variant_id,
    repos,
    downloads,
    share(covered, total) AS covered_share
FROM running
WHERE $cover >= 1 OR (covered - weight) / total < $cover
ORDER BY weight DESC, repos DESC, chosen
