-- Question: Which finer variants are there?
-- Grain: a variant
-- Chapter: coverage
-- Order: 4
-- Population: repos with a surveyed tokenizer
-- Finding: Commonest variant: {answer} ({share} of repos)
WITH answers AS (
    SELECT variant AS answer, input_key FROM counted_inputs
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
