-- A tokenizer whose base is withheld gets no other in its place.
UPDATE exported.tokenizer_folders
SET has_hidden_base = true, base_key = NULL, base_input_key = NULL, base_basis = 'unknown'
WHERE (repo_id, subfolder) IN (
    SELECT (own.repo_id, own.subfolder)
    FROM main.tokenizer_folders AS own
    JOIN main.tokenizer_folders AS base ON base.folder_key = own.base_key
    WHERE base.repo_id IN (SELECT repo_id FROM withheld_repos)
);
