-- Question: For which tokenizers has a comparison with one of the builds from $before to $after not been settled yet?
-- Grain: a tokenizer; those in the report's population first, and those that were tried before last
-- `$setups` has an id for each build, with its packages and the version of the method.
-- A local folder whose config names a path is loaded every time, since that file may come or go.
WITH assigned AS (FROM stored_observed_folders WHERE list_contains($setups, setup_id)),

by_build AS (
    SELECT own.folder_id, bool_or(is_settled) AS is_settled
    FROM assigned AS own
    JOIN assigned AS first ON first.folder_id = own.folder_id AND first.setup_id = $setups[1]
    JOIN stored_comparisons
        ON after_id = own.observation_id AND before_id = if($is_against_file, 'tokenizer.json', first.observation_id)
    SEMI JOIN stored_observations ON stored_observations.observation_id = own.observation_id
    GROUP BY own.folder_id, own.setup_id
),

tried AS (
    SELECT folder_id, count(*) FILTER (is_settled) = len($setups) AS is_done, NOT bool_and(is_settled) AS was_cut_off
    FROM by_build
    GROUP BY folder_id
)

SELECT repo_id, subfolder, (coalesce(was_cut_off, false), verdict IS NOT NULL AND len($setups) = 2, NOT is_counted) AS turn
FROM described_folders
JOIN (SELECT repo_id, subfolder, fileset_id FROM crawl_folders) USING (repo_id, subfolder)
JOIN (SELECT repo_id, found_by FROM crawl_repos) USING (repo_id)
LEFT JOIN (FROM input_comparisons WHERE (before, after) = ($before, $after)) USING (input_key)
LEFT JOIN tried ON tried.folder_id = folder_id(fileset_id, if(has_hub_name(found_by), repo_id, ''), subfolder)
WHERE NOT has_unread_config AND NOT is_single_file
    AND (is_done IS NOT true OR ($is_local AND [saved FOR saved IN saved_paths IF saved.path != 'null'] != []))
