-- Tokenizers with the same `origin_key` have the same origins and custom tokens, which are then worked out once.
CREATE VIEW keyed_folders AS
SELECT
    tokenizer_folders.*,
    hash(
        sentinels_key, base_key, base_basis, unread_base, has_base,
        if(has_own_tokens OR custom_key IN (SELECT custom_key FROM custom_tokens), hash(token_set_key, custom_key), NULL)
    ) AS origin_key
FROM tokenizer_folders
JOIN (
    SELECT
        input_key,
        hash(family, extra_ids, sentinel_count, sentinel_order) AS sentinels_key,
        hash(token_set_id) AS token_set_key,
        custom_token_count > 0 OR family = 'donut' AS has_own_tokens
    FROM inputs
) USING (input_key);

CREATE VIEW origin_keys AS
SELECT DISTINCT ON (origin_key) origin_key, input_key, base_key, base_basis, unread_base, custom_key, has_base FROM keyed_folders;

-- One row for each key and trait. A trait that the base lacks may have come with a base that could not be read.
CREATE VIEW key_origins AS
WITH keys AS MATERIALIZED (FROM origin_keys),

input_sentinels AS (
    SELECT input_key, unnest(sentinel_traits(extra_ids, sentinel_count, sentinel_order), recursive := true)
    FROM inputs
    WHERE family = 't5'
),

judged AS (
    SELECT keys.*, trait, value, value = CASE trait
        WHEN 'extra_ids' THEN base.extra_ids::VARCHAR
        WHEN 'sentinel count' THEN base.sentinel_count::VARCHAR
        ELSE nullif(base.sentinel_order, 'unknown')
    END AS is_in_base
    FROM keys
    JOIN input_sentinels USING (input_key)
    LEFT JOIN base_folders AS base USING (base_key)
    WHERE value IS NOT NULL
    UNION ALL
    SELECT keys.*, 'tag', token, CASE WHEN has_base THEN if(purpose IS NULL, true, NOT is_custom) END
    FROM keys
    JOIN (SELECT input_key, token FROM inputs JOIN token_sets USING (token_set_id) WHERE style IS NOT NULL) USING (input_key)
    LEFT JOIN custom_tokens USING (custom_key, token)
    UNION ALL
    -- One such as [PAD] is of interest only where it is custom.
    SELECT keys.*, 'tag', token, false FROM keys JOIN custom_tokens USING (custom_key) WHERE kind = 'core' AND is_custom
)

SELECT
    origin_key, trait, value,
    CASE
        WHEN base_basis = 'is a stock tokenizer' THEN 'introduced'
        WHEN is_in_base THEN 'inherited'
        WHEN NOT is_in_base AND unread_base IS NULL THEN 'introduced'
        ELSE 'unknown'
    END AS origin,
    if(origin = 'inherited', coalesce(introduced_by, base.repo_id), NULL) AS inherited_from
FROM judged
LEFT JOIN base_folders AS base USING (base_key)
LEFT JOIN base_traits USING (base_key, trait, value);
