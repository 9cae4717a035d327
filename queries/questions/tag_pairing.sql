-- Question: Does every tag have its other half?
-- Grain: a state of pairing
-- Chapter: tags
-- Order: 5
-- Population: repos with opening or closing tags
-- Finding: Every tag is paired in {share} of tagged repos
-- Focus: all paired (a lone prompt aside)
WITH halves AS (
    SELECT
        token_set_id,
        CASE
            WHEN bool_or(kind = 'close_tag' AND NOT is_paired) THEN 'a closer has no opener'
            WHEN count(*) FILTER (kind = 'task_prompt' AND NOT is_base_prompt(token)) > 1
                THEN 'several openers have no closer'
            ELSE 'all paired (a lone prompt aside)'
        END AS answer
    FROM token_sets
    WHERE style IS NOT NULL
    GROUP BY token_set_id
    HAVING bool_or(kind IN ('open_tag', 'close_tag'))
),

answers AS (
    SELECT answer, input_key FROM counted_inputs JOIN halves USING (token_set_id)
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
