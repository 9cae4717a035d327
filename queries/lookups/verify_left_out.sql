-- Question: How much of `verify_cases` did --cover leave out, and how much was not reached in time?
-- Grain: one row
WITH left_out AS (FROM verify_cases ANTI JOIN verify_inputs USING (case_id))

SELECT
    count(DISTINCT case_id) AS variants,
    count(DISTINCT repo_id) AS repos,
    (SELECT coalesce(sum(downloads), 0)::BIGINT FROM (SELECT DISTINCT repo_id, downloads FROM left_out)) AS downloads,
    (SELECT count(*) FROM verify_inputs ANTI JOIN verify_comparisons USING (case_id)) AS unreached_variants
FROM left_out
