-- Question: Which normalizers are saved?
-- Grain: the steps of a normalizer
-- Chapter: pipelines
-- Order: 2
-- Population: repos with a tokenizer.json
-- Finding: Commonest normalizer: {answer} ({share} of repos with a tokenizer.json)
WITH answers AS (
    SELECT coalesce(normalizer, 'unknown') AS answer, input_key FROM counted_inputs WHERE has_tokenizer_json
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
