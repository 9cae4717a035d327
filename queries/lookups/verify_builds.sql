-- Question: How many variants loaded and failed under each build, and in how many repos?
-- Grain: a build
WITH by_repo AS (
    SELECT transformers, any_value(downloads) AS downloads, bool_or(NOT did_load(outcome)) AS is_failing
    FROM build_rows
    GROUP BY transformers, repo_id
),

repo_counts AS (
    SELECT
        transformers,
        count(*) AS repos,
        count(*) FILTER (is_failing) AS failing_repos,
        share(coalesce(sum(downloads) FILTER (is_failing), 0), sum(downloads)) AS failing_download_share
    FROM by_repo
    GROUP BY transformers
),

variant_counts AS (
    SELECT
        transformers,
        count(*) AS variants,
        count(*) FILTER (did_load(outcome)) AS loaded,
        count(*) FILTER (NOT did_load(outcome)) AS failed,
        count(*) FILTER (did_load(outcome) IS NULL) AS undecided
    FROM (SELECT DISTINCT transformers, observation_id, outcome FROM build_rows)
    GROUP BY transformers
)

FROM variant_counts JOIN repo_counts USING (transformers)
