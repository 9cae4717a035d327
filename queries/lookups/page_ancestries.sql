-- Question: What does a repo's page say of its base, of where its traits came from and of what its tokens are for?
-- Grain: an input and a base, as JSON
WITH origin_groups AS (
    SELECT
        folder_key, trait, origin,
        if(origin = 'inherited', introduced_by, NULL) AS inherited_from,
        min(value, 100) AS some_values,
        count(*) AS value_count
    FROM folder_origins
    WHERE folder_key IN (SELECT folder_key FROM page_ancestries)
    GROUP BY ALL
),

origin_lists AS (
    SELECT
        folder_key,
        list(
            {'trait': trait, 'origin': origin, 'from': inherited_from, 'values': some_values, 'count': value_count}
            ORDER BY trait, origin, inherited_from
        ) AS origins
    FROM origin_groups
    GROUP BY folder_key
),

purpose_lists AS (
    SELECT custom_key, list({'purpose': purpose, 'values': tokens, 'count': token_count} ORDER BY token_count DESC, purpose) AS purposes
    FROM (
        SELECT custom_key, purpose, min(token, 100) AS tokens, count(*) AS token_count
        FROM custom_tokens
        WHERE is_custom OR custom_key IN (SELECT custom_key FROM tokenizer_folders WHERE NOT has_base)
        GROUP BY ALL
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
LEFT JOIN origin_lists USING (folder_key)
LEFT JOIN purpose_lists USING (custom_key)
ORDER BY ancestry
