-- Question: Which tokenizers load under transformers 5, if only as a stub?
-- Grain: a verdict, predicted unless it was really loaded
-- Chapter: compatibility
-- Order: 7
-- Population: repos with a surveyed tokenizer
-- Finding: {share} of repos fail, or are predicted to fail, under transformers 5
-- Focus: fails
WITH answers AS (
    SELECT verdict_label(loads_v5) AS answer, input_key FROM counted_inputs
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
