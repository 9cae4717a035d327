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
LEFT JOIN tokenizer_folders AS own USING (folder_key)
LEFT JOIN page_ancestries AS ancestries
    ON (ancestries.input_key, ancestries.base_key, ancestries.base_basis, ancestries.unread_base, ancestries.custom_key)
    IS NOT DISTINCT FROM (own.input_key, own.base_key, own.base_basis, own.unread_base, own.custom_key)
ORDER BY entry
