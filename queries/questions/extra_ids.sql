-- Question: Which values of extra_ids are declared?
-- Grain: a declared value
-- Chapter: extra_ids
-- Order: 1
-- Population: repos with a T5-family tokenizer
-- Finding: {share} of T5 repos declare extra_ids = {answer}
-- Headline: yes
-- Featured: yes
WITH answers AS (
    SELECT coalesce(extra_ids::VARCHAR, if(has_tokenizer_config IS NULL, 'unknown', 'not declared')) AS answer, input_key
    FROM counted_inputs
    WHERE family = 't5'
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
