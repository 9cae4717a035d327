-- Question: Where tokcensus verify has really loaded a tokenizer, was the prediction right?
-- Grain: a version, its verified outcome and the prediction
-- Chapter: compatibility
-- Order: 7
-- Population: repos with a surveyed tokenizer
-- Finding: Commonest result of real loads: {answer} ({share} of repos)
WITH answers AS (
    SELECT
        coalesce(transformers || ': ' || outcome || ', predicted ' || verdict_label(predicted), 'not verified') AS answer,
        counted.*
    FROM counted
    LEFT JOIN profile_verifications USING (profile_key)
)

FROM shares('answers')
ORDER BY repos DESC, answer
