-- Question: Which files does each of `verify_inputs` consist of, and is its comparison settled?
-- Grain: a case
SELECT
    case_id, is_loner, repo_id, subfolder, verify_inputs.revision, fileset_id, files,
    getvariable('has_hub_names') AND found_by != 'path' AS has_hub_name,
    coalesce(is_settled, false) AS is_compared
FROM verify_inputs
JOIN crawl_repos USING (repo_id)
JOIN crawl_folders USING (repo_id, subfolder)
LEFT JOIN verify_comparisons USING (case_id)
ORDER BY turn
