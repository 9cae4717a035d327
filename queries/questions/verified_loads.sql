-- Question: Where tokcensus verify has really loaded a tokenizer, was the prediction right?
-- Grain: a version, its verified outcome and the prediction
-- Chapter: compatibility
-- Order: 11
-- Population: repos with a surveyed tokenizer
-- Finding: Commonest result of real loads: {answer} ({share} of repos)
WITH answers AS (
    SELECT
        coalesce(transformers || ': ' || outcome || ', predicted ' || verdict_label(real.predicted), 'not verified') AS answer,
        input_key
    FROM counted_inputs
    LEFT JOIN (FROM input_verifications WHERE is_reported(transformers)) AS real USING (input_key)
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
