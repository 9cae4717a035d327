-- Question: Which files does each folder of `wanted` consist of, and which loads may it share?
-- Grain: a tokenizer that can be loaded, which a single file cannot; in the order in which to load them
-- Given: wanted
-- `wanted` has `repo_id`, `subfolder` and a `turn`. Within a turn, the most downloaded come first.
SELECT
    repo_id,
    crawl_repos.revision,
    {
        'subfolder': subfolder, 'files': folder.files, 'reading': reading,
        'lookalikes': coalesce(lookalikes, []), 'pipeline_class': folder.pipeline_class
    } AS folder,
    split_part(fileset_id, '@', 1) AS fileset_id,
    has_hub_name(found_by) AS has_hub_name,
    variant_id,
    tokenizer_class,
    model_type,
    saved_paths
FROM wanted
JOIN described_folders USING (repo_id, subfolder)
JOIN crawl_folders AS folder USING (repo_id, subfolder)
JOIN crawl_repos USING (repo_id)
WHERE reading != 'single'
ORDER BY turn, folder_key
