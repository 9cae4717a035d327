-- Question: Which files does each of `verify_inputs` consist of, and is its comparison settled?
-- Grain: a case
SELECT
    case_id, is_loner, repo_id, subfolder, verify_inputs.revision, fileset_id, files, pipeline_class,
    coalesce(lookalikes, []) AS lookalikes,
    -- Before store format 5, which has `lookalikes`, a crawl did not look for a pipeline's index.
    lookalikes IS NULL AND 'text_encoder/config.json' IN [file.name FOR file IN files] AS may_have_unseen_class,
    getvariable('has_hub_names') AND found_by != 'path' AS has_hub_name,
    coalesce(is_settled, false) AS is_compared
FROM verify_inputs
JOIN crawl_repos USING (repo_id)
JOIN crawl_folders USING (repo_id, subfolder)
LEFT JOIN verify_comparisons USING (case_id)
ORDER BY turn
