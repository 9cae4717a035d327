-- A crawl's repos, as every other query sees them.
CREATE VIEW crawl_repos AS
SELECT * EXCLUDE (why_set_aside, is_whole_repo) REPLACE (
    if(is_whole_repo, 'set_aside', status) AS status,
    if(is_whole_repo, why_set_aside, concat_ws('; ', reason, why_set_aside)) AS reason,
    -- A cache does not record it.
    if(found_by = 'cache', NULL, is_private) AS is_private,
    -- An adapter's config often gives a path on the machine that trained it.
    if(regexp_full_match(base_model, '\w[\w.-]*(/[\w.-]+)?'), base_model, '…/' || parse_filename(rtrim(base_model, '/\')))
        AS base_model
)
FROM stored_repos
LEFT JOIN (
    SELECT repo_id, is_whole_repo, min(concat_ws(': ', nullif(subfolder, ''), reason)) AS why_set_aside FROM set_aside GROUP BY ALL
) USING (repo_id);
