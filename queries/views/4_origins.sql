-- One row for each tokenizer and trait. A trait that the base lacks may have come with a base that could not be read.
CREATE VIEW folder_origins AS
WITH input_sentinels AS (
    SELECT input_key, unnest(sentinel_traits(extra_ids, sentinel_count, sentinel_order), recursive := true)
    FROM inputs
    WHERE family = 't5'
),

judged AS (
    SELECT own.*, trait, value, value = CASE trait
        WHEN 'extra_ids' THEN base.extra_ids::VARCHAR
        WHEN 'sentinel count' THEN base.sentinel_count::VARCHAR
        ELSE nullif(base.sentinel_order, 'unknown')
    END AS is_in_base
    FROM tokenizer_folders AS own
    JOIN input_sentinels USING (input_key)
    LEFT JOIN base_folders AS base USING (base_key)
    WHERE value IS NOT NULL
    UNION ALL
    SELECT own.*, 'tag', token, CASE WHEN has_base THEN if(purpose IS NULL, true, NOT is_custom) END
    FROM tokenizer_folders AS own
    JOIN (SELECT input_key, token FROM inputs JOIN token_sets USING (token_set_id) WHERE style IS NOT NULL) USING (input_key)
    LEFT JOIN custom_tokens USING (custom_key, token)
    UNION ALL
    -- One such as [PAD] is of interest only where it is custom.
    SELECT own.*, 'tag', token, false FROM tokenizer_folders AS own JOIN custom_tokens USING (custom_key) WHERE kind = 'core' AND is_custom
)

SELECT
    judged.* EXCLUDE (is_in_base),
    CASE
        WHEN base_basis = 'is a stock tokenizer' THEN 'introduced'
        WHEN is_in_base THEN 'inherited'
        WHEN NOT is_in_base AND unread_base IS NULL THEN 'introduced'
        ELSE 'unknown'
    END AS origin,
    CASE origin WHEN 'introduced' THEN judged.repo_id WHEN 'inherited' THEN coalesce(base_traits.introduced_by, base.repo_id) END
        AS introduced_by
FROM judged
LEFT JOIN base_folders AS base USING (base_key)
LEFT JOIN base_traits USING (base_key, trait, value);
