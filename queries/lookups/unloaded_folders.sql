-- Question: Which tokenizers has no comparison from $before to $after settled yet?
-- Grain: a tokenizer; those in the report's population first, and those that have some result last
-- `$setups` has an id for each build, with its packages and the version of the method.
-- A local folder whose config names a path is loaded every time, since that file may come or go.
WITH observed AS (
    SELECT folder_id
    FROM stored_observed_folders
    SEMI JOIN stored_observations USING (observation_id)
    WHERE list_contains($setups, setup_id)
    GROUP BY folder_id
    HAVING count(DISTINCT setup_id) = len($setups)
)

SELECT repo_id, subfolder, (verdict IS NOT NULL, NOT is_counted) AS turn
FROM described_folders
JOIN (SELECT repo_id, subfolder, fileset_id FROM crawl_folders) USING (repo_id, subfolder)
JOIN (SELECT repo_id, found_by FROM crawl_repos) USING (repo_id)
LEFT JOIN (FROM input_comparisons WHERE (before, after) = ($before, $after)) USING (input_key)
WHERE NOT has_unread_config AND NOT is_single_file AND NOT (
    coalesce(is_settled, false)
    AND NOT ($is_local AND [saved FOR saved IN saved_paths IF saved.path != 'null'] != [])
    AND folder_id(fileset_id, if(has_hub_name(found_by), repo_id, ''), subfolder) IN (FROM observed)
)
