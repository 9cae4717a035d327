-- Question: Which tokenizers work under transformers 4.57, which load as a stub, and which fail?
-- Grain: an outcome, predicted unless a real load has verified it
-- Chapter: compatibility
-- Order: 4
-- Population: repos with a surveyed tokenizer
-- Finding: {share} of repos have a tokenizer that works under transformers 4.57
-- Focus: works
-- Plot: stack
WITH answers AS (
    SELECT coalesce(outcome, 'unknown') AS answer, input_key
    FROM counted_inputs
    JOIN input_outcomes USING (input_key)
    WHERE release = newest(4)
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
