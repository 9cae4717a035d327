-- Question: Which tokenizers are predicted to load under transformers 4.57, if only as a stub?
-- Grain: a predicted verdict
-- Chapter: compatibility
-- Order: 5
-- Population: repos with a surveyed tokenizer
-- Finding: Predicted to fail under transformers 4.57: {share} of repos
-- Focus: fails
WITH answers AS (
    SELECT verdict_label(loads_v4) AS answer, input_key FROM counted_inputs
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
