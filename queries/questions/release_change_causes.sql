-- Question: Why did tokenizers break or change, or start to work, in the upgrade?
-- Grain: a verdict and its cause
-- Chapter: compatibility
-- Order: 13
-- Population: repos with a surveyed tokenizer
-- Finding: Commonest effect of the upgrade: {answer} ({share} of repos)
-- Empty: No change was seen, or no two releases have been compared.
WITH answers AS (
    SELECT
        CASE
            WHEN verdict = 'changed' THEN 'changed by the ' || cause
            WHEN verdict IN ('broken', 'fixed') THEN verdict || ' (' || left(cause, 80) || ')'
        END AS answer,
        input_key
    FROM counted_inputs
    JOIN input_upgrades USING (input_key)
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
