-- Question: Where tokcensus verify has really loaded a tokenizer, was the prediction right?
-- Grain: a version, its verified outcome and the prediction
-- Chapter: compatibility
-- Order: 6
-- Population: repos with a verified tokenizer
-- Finding: Commonest verified result: {answer} ({share} of repos)
WITH answers AS (
    SELECT concat(transformers, ': ', outcome, ', predicted ', verdict_label(predicted)) AS answer, counted.*
    FROM counted
    JOIN profile_verifications USING (profile_key)
)

FROM shares('answers')
ORDER BY repos DESC, answer
