-- Question: Which releases of transformers saved them?
-- Grain: a save era
-- Chapter: coverage
-- Order: 6
-- Population: repos with a surveyed tokenizer
-- Finding: Commonest save era: {answer} ({share} of repos)
WITH answers AS (
    SELECT save_era AS answer, input_key FROM counted_inputs
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
