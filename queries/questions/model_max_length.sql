-- Question: Which model_max_length is saved? The 1e30 placeholder counts as unset.
-- Grain: a value
-- Chapter: settings
-- Order: 2
-- Population: repos with a surveyed tokenizer
-- Finding: {share} of repos set model_max_length to {answer}
WITH answers AS (
    SELECT coalesce(model_max_length::VARCHAR, if(has_tokenizer_config IS NULL, 'unknown', 'unset')) AS answer, input_key
    FROM counted_inputs
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
