-- Question: For how many repos does `tokcensus fix` know a repair?
-- Grain: the best fix for any of a tokenizer's findings, which `fix` has yet to prove
-- Chapter: compatibility
-- Order: 14
-- Population: repos with a surveyed tokenizer
-- Finding: A safe fix is known for {share} of repos
-- Focus: safe fix
-- Plot: stack
WITH by_input AS (
    SELECT
        input_key,
        CASE
            WHEN bool_or(fix = 'safe') THEN 'safe fix'
            WHEN bool_or(fix = 'unsafe') THEN 'unsafe fix only'
            WHEN bool_or(severity != 'info') THEN 'a fault with no known fix'
        END AS answer
    FROM input_findings
    GROUP BY input_key
),

answers AS (
    SELECT coalesce(answer, if(is_unloaded, 'unknown', 'no fault found')) AS answer, input_key
    FROM (SELECT *, list_has_any(unchecked_codes, ['LOAD_FAILS', 'STEPS_REBUILT']) AS is_unloaded FROM counted_inputs)
    LEFT JOIN by_input USING (input_key)
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
