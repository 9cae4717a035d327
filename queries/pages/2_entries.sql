-- One row for each folder of each repo, and for each repo that has none, in the order of their names.
CREATE OR REPLACE TEMPORARY TABLE page_entries AS
WITH numbered AS (
    SELECT repo_id, row_number() OVER (ORDER BY downloads DESC NULLS LAST, repo_id)::INTEGER AS repo_key FROM crawl_repos
),

folders AS (
    SELECT repo_key, folder_key, subfolder, is_copy, input_key FROM tokenizer_folders
    UNION ALL
    SELECT repo_key, NULL, subfolder, false, input_key FROM bare_models
)

SELECT
    (row_number() OVER (ORDER BY repo_id, is_copy, subfolder) - 1)::INTEGER AS entry,
    repo_id, repo_key, folder_key, input,
    coalesce(subfolder, '') AS subfolder,
    coalesce(is_copy, false) AS is_copy
FROM numbered
LEFT JOIN folders USING (repo_key)
LEFT JOIN page_inputs USING (input_key);
