-- Question: Which pre-tokenizers are saved?
-- Grain: the steps of a pre-tokenizer
-- Chapter: pipelines
-- Order: 3
-- Population: repos with a tokenizer.json
-- Finding: Commonest pre-tokenizer: {answer} ({share} of repos with a tokenizer.json)
WITH answers AS (
    SELECT coalesce(pre_tokenizer, 'unknown') AS answer, input_key FROM counted_inputs WHERE has_tokenizer_json
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
