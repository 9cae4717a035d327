-- Question: What does a repo's page say of its base, of where its traits came from and of what its tokens are for?
-- Grain: an `origin_key`, as JSON
WITH origin_groups AS (
    SELECT origin_key, trait, origin, inherited_from, list_sort(list(value))[:100] AS some_values, count(*) AS value_count
    FROM key_origins
    GROUP BY origin_key, trait, origin, inherited_from
),

origin_lists AS (
    SELECT
        origin_key,
        list_sort(list(to_json({'trait': trait, 'origin': origin, 'from': inherited_from, 'values': some_values, 'count': value_count})))
            AS origins
    FROM origin_groups
    GROUP BY origin_key
),

purpose_lists AS (
    SELECT custom_key, list_sort(list(to_json({'purpose': purpose, 'values': tokens, 'count': token_count}))) AS purposes
    FROM (
        SELECT custom_key, purpose, list_sort(list(token))[:100] AS tokens, count(*) AS token_count
        FROM custom_tokens
        WHERE is_custom OR custom_key IN (SELECT custom_key FROM page_ancestries WHERE NOT has_base)
        GROUP BY custom_key, purpose
    )
    GROUP BY custom_key
)

SELECT to_json({
    'base': base.repo_id,
    'base_subfolder': base.subfolder,
    'basis': base_basis,
    'unread_base': unread_base,
    'is_traced': custom_key IS NOT NULL,
    'origins': coalesce(origins, []),
    'purposes': coalesce(purposes, [])
})::VARCHAR AS ancestry_json
FROM page_ancestries
LEFT JOIN base_folders AS base USING (base_key)
LEFT JOIN origin_lists USING (origin_key)
LEFT JOIN purpose_lists USING (custom_key)
ORDER BY ancestry
