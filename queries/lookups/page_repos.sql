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
    base.repo_id AS base_repo_id,
    base.subfolder AS base_subfolder,
    own.base_basis
FROM page_entries AS entries
JOIN repos USING (repo_id)
LEFT JOIN tokenizer_folders AS own USING (folder_key)
LEFT JOIN tokenizer_folders AS base ON base.folder_key = own.base_key
ORDER BY entry
