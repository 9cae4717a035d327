-- Question: Which case does each tokenizer of `selection` belong to, given the `loners`?
-- Grain: a tokenizer that can be loaded
SELECT
    selection.*,
    case_of(selection.variant_id, loners.repo_id, fileset_id) AS case_id,
    loners.repo_id IS NOT NULL AS is_loner,
    input_key
FROM selection
JOIN placements USING (repo_id, subfolder)
JOIN crawl_folders USING (repo_id, subfolder)
LEFT JOIN loners USING (repo_id, subfolder)
WHERE reading != 'single'
