-- Question: Which tokenizers load under transformers 4.57, if only as a stub?
-- Grain: a verdict, predicted unless it was really loaded
-- Chapter: compatibility
-- Order: 5
-- Population: repos with a surveyed tokenizer
-- Finding: {share} of repos fail, or are predicted to fail, under transformers 4.57
-- Focus: fails
WITH answers AS (
    SELECT verdict_label(loads_v4) AS answer, input_key FROM counted_inputs
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
