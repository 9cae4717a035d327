-- What the bases have, and how far back each of their traits goes.

-- One row for each tokenizer that one of the crawl derives from, directly or through others.
CREATE TABLE base_folders AS
WITH RECURSIVE used AS (
    SELECT DISTINCT base_key FROM found_bases WHERE input_key IS NOT NULL
    UNION
    SELECT found_bases.base_key FROM used JOIN found_bases ON own_key = used.base_key
),

-- Real loads are made for the crawl's own tokenizers only.
file_results AS (
    SELECT
        input_id,
        list(code ORDER BY code) FILTER (fires) AS fired_on_files,
        list(code ORDER BY code) FILTER (fires IS NULL) AS unchecked_on_files
    FROM known_rule_results
    WHERE input_id IN (SELECT input_id FROM possible_bases WHERE input_key IS NULL)
    GROUP BY input_id
)

SELECT
    base.base_key,
    base.repo_id,
    base.subfolder,
    found_bases.base_key AS parent_key,
    base.extra_ids,
    base.sentinel_count,
    base.sentinel_order,
    -- Null for an entry of the stock list, on which no rule has run.
    if(base.input_id IS NULL, NULL, coalesce(finding_codes, fired_on_files, [])) AS fired_codes,
    coalesce(unchecked_codes, coalesce(unchecked_on_files, []) || getvariable('load_rules')) AS unchecked_codes
FROM possible_bases AS base
SEMI JOIN used USING (base_key)
LEFT JOIN found_bases ON own_key = base.base_key
LEFT JOIN inputs ON inputs.input_key = base.input_key
LEFT JOIN file_results ON file_results.input_id = base.input_id;

-- One row for each base and trait, with the furthest ancestor from which it came down without a break.
CREATE TABLE base_traits AS
WITH RECURSIVE held AS MATERIALIZED (
    SELECT base_key, unnest(sentinel_traits(extra_ids, sentinel_count, sentinel_order), recursive := true) FROM base_folders
    UNION ALL
    SELECT DISTINCT base_key, 'tag', token
    FROM (SELECT base_key, unnest(tokens) AS token FROM possible_bases SEMI JOIN base_folders USING (base_key))
    WHERE regexp_matches(token, '^[<\[]') AND NOT starts_with(token, '<extra_id_')
),

walk AS (
    SELECT base_key, trait, value, base_key AS ancestor_key, 0 AS depth FROM held
    UNION ALL
    SELECT walk.base_key, walk.trait, walk.value, parent_key, depth + 1
    FROM walk
    JOIN base_folders ON base_folders.base_key = ancestor_key
    SEMI JOIN held ON (held.base_key, held.trait, held.value) = (parent_key, walk.trait, walk.value)
    WHERE depth < most_ancestors()
)

SELECT walk.base_key, trait, value, arg_max(repo_id, depth) AS introduced_by
FROM walk
JOIN base_folders ON base_folders.base_key = ancestor_key
WHERE value IS NOT NULL
GROUP BY walk.base_key, trait, value;
