-- Question: Were openers or closers numbered first?
-- Grain: an order within pairs
-- Chapter: tags
-- Order: 6
-- Population: repos with paired tags
-- Finding: Commonest tag numbering: {answer} ({share} of tagged repos)
WITH token_set_answers AS (
    SELECT
        token_set_id,
        CASE
            WHEN bool_or(opener_id IS NULL OR closer_id IS NULL) THEN 'unknown'
            WHEN bool_and(opener_id < closer_id) THEN 'openers first'
            WHEN bool_and(closer_id < opener_id) THEN 'closers first'
            ELSE 'mixed'
        END AS answer
    FROM tag_names
    WHERE is_paired
    GROUP BY token_set_id
),

answers AS (
    SELECT answer, input_key FROM counted_inputs JOIN token_set_answers USING (token_set_id)
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
