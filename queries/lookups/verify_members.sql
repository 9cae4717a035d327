-- Question: What could set each of `matches` apart from the rest of its variant?
-- Grain: a tokenizer that can be loaded, which a single file cannot
-- Given: matches
SELECT
    repo_id,
    subfolder,
    goes_by_name(tokenizer_class, model_type) AS goes_by_name,
    has_unread_config OR has_unhashed_files AS has_unseen_files,
    [saved FOR saved IN saved_paths IF saved.path != 'null'] != [] AS names_paths,
    -- A key with a suffix stands for a file that was not fetched.
    [file.blob FOR file IN folder.files IF file.name = 'config.json' AND ':' NOT IN file.blob][1] AS config
FROM matches
JOIN placed USING (repo_id, subfolder)
JOIN crawl_folders AS folder USING (repo_id, subfolder)
WHERE reading != 'single'
