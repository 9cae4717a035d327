-- Question: Which post-processors are saved?
-- Grain: the steps of a post-processor
-- Chapter: pipelines
-- Order: 5
-- Population: repos with a tokenizer.json
-- Finding: Commonest post-processor: {answer} ({share} of repos with a tokenizer.json)
WITH answers AS (
    SELECT coalesce(post_processor, 'unknown') AS answer, input_key FROM counted_inputs WHERE has_tokenizer_json
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
