-- Question: How is the legacy flag set?
-- Grain: a value
-- Chapter: settings
-- Order: 1
-- Population: repos with a T5-family tokenizer
-- Finding: {share} of T5 repos set legacy to {answer}
WITH answers AS (
    SELECT coalesce(legacy::VARCHAR, if(has_tokenizer_config IS NULL, 'unknown', 'unset')) AS answer, input_key
    FROM counted_inputs
    WHERE family = 't5'
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
