-- A crawl's repos, as every other query sees them.
CREATE VIEW crawl_repos AS
SELECT * REPLACE (
    -- A cache does not record it.
    if(found_by = 'cache', NULL, is_private) AS is_private,
    -- An adapter's config often gives a path on the machine that trained it.
    if(regexp_full_match(base_model, '\w[\w.-]*(/[\w.-]+)?'), base_model, '…/' || parse_filename(rtrim(base_model, '/\')))
        AS base_model
)
FROM stored_repos;
