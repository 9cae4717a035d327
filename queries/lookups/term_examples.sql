-- Question: Which tokenizers of this crawl show what the report's terms mean?
-- Grain: a term, with the most downloaded tokenizer that has it and a short name
WITH reversed AS (
    FROM input_examples
    JOIN counted_inputs USING (input_key)
    WHERE family = 't5' AND sentinel_order = 'reversed' AND sentinel_0_id IS NOT NULL
    ORDER BY length(location(repo_id, subfolder)) > 40, folder_key
    LIMIT 1
),

custom AS (
    FROM tokenizer_folders
    JOIN (
        SELECT custom_key, min(token) AS token FROM custom_tokens WHERE is_custom AND kind IN ('open_tag', 'lone_marker') GROUP BY ALL
    ) USING (custom_key)
    WHERE is_counted
    ORDER BY length(location(repo_id, subfolder)) > 40, folder_key
    LIMIT 1
)

SELECT
    'reversed' AS term,
    location(repo_id, subfolder) AS tokenizer,
    [sentinel_0_id::VARCHAR, sentinel_first_id::VARCHAR] AS shown
FROM reversed
UNION ALL
SELECT 'custom', location(repo_id, subfolder), [token] FROM custom
