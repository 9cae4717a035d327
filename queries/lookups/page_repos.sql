-- Question: What does the report's lookup know of each repo?
-- Grain: a folder of a repo, or a repo that has none
SELECT
    entries.repo_id,
    entries.subfolder,
    repos.downloads,
    input,
    entries.is_copy::TINYINT AS is_copy,
    nullif(status, 'ok') AS status,
    repos.revision,
    reason,
    license,
    repos.created_at::DATE AS created,
    base_model,
    nullif(is_private, false) AS is_private,
    ancestry
FROM page_entries AS entries
JOIN repos USING (repo_id)
LEFT JOIN (SELECT folder_key, ancestry FROM keyed_folders JOIN page_ancestries USING (origin_key)) USING (folder_key)
ORDER BY entry
