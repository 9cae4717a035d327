-- Question: Which tokenizers are predicted to load under transformers 5, if only as a stub?
-- Grain: a predicted verdict
-- Chapter: compatibility
-- Order: 7
-- Population: repos with a surveyed tokenizer
-- Finding: Predicted to fail under transformers 5: {share} of repos
-- Focus: fails
WITH answers AS (
    SELECT verdict_label(loads_v5) AS answer, input_key FROM counted_inputs
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
