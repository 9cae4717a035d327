-- Question: Which decoders are saved?
-- Grain: the steps of a decoder
-- Chapter: pipelines
-- Order: 6
-- Population: repos with a tokenizer.json
-- Finding: Commonest decoder: {answer} ({share} of repos with a tokenizer.json)
WITH answers AS (
    SELECT coalesce(decoder, 'unknown') AS answer, input_key FROM counted_inputs WHERE has_tokenizer_json
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
