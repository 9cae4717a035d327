-- Question: Which families do the tokenizers belong to?
-- Grain: a family
-- Chapter: coverage
-- Order: 3
-- Population: repos with any tokenizer
-- Finding: Commonest family: {answer} ({share} of repos with any tokenizer)
WITH answers AS (
    SELECT family AS answer, input_key FROM candidate_inputs
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
