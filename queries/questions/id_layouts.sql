-- Question: Where do sentinels and tags lie among the ids?
-- Grain: a layout of ids
-- Chapter: sentinels
-- Order: 2
-- Population: repos whose vocabulary size is known
-- Finding: {share} of repos have the layout “{answer}”
-- Plot: layouts
-- Featured: yes
WITH layouts AS (
    SELECT
        input_key,
        sentinel_first_id,
        sentinel_last_id,
        custom_first_id,
        custom_last_id,
        highest_id,
        concat(
            variant, ': ', highest_id + 1, ' ids',
            ', sentinels ' || sentinel_first_id || '-' || sentinel_last_id,
            ', custom ' || custom_first_id || '-' || custom_last_id
        ) AS answer
    FROM inputs
    WHERE vocabulary_size IS NOT NULL
),

answers AS (
    SELECT layouts.answer, input_key FROM counted_inputs JOIN layouts USING (input_key)
),

positions AS (
    SELECT DISTINCT answer, sentinel_first_id, sentinel_last_id, custom_first_id, custom_last_id, highest_id
    FROM layouts
)

FROM input_shares('answers')
JOIN positions USING (answer)
ORDER BY repos DESC, answer
