-- Question: Which tokenizers of this crawl show what the report's terms mean?
-- Grain: a term, with the most downloaded tokenizer that has it and a short name; for tags, a Donut if possible
WITH examples AS (
    SELECT *, length(location(repo_id, subfolder)) > 40 AS is_long FROM input_examples JOIN counted_inputs USING (input_key)
),

reversed AS (
    FROM examples
    WHERE family = 't5' AND sentinel_order = 'reversed' AND sentinel_0_id IS NOT NULL
    ORDER BY is_long, folder_key
    LIMIT 1
),

tagged AS (FROM examples WHERE tag_pair_count > 0 ORDER BY family != 'donut', is_long, folder_key LIMIT 1)

SELECT
    'reversed' AS term,
    location(repo_id, subfolder) AS tokenizer,
    [sentinel_0_id::VARCHAR, sentinel_first_id::VARCHAR] AS shown
FROM reversed
UNION ALL
SELECT 'paired tag', location(repo_id, subfolder), ['<' || min(closer)[3:], min(closer)]
FROM tagged
JOIN tag_names USING (token_set_id)
WHERE is_paired
GROUP BY repo_id, subfolder
