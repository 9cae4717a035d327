-- Question: How many tag pairs does a tokenizer have?
-- Grain: a band of counts
-- Chapter: tags
-- Order: 3
-- Population: repos with a surveyed tokenizer
-- Finding: {share} of repos have no paired tags
-- Focus: 0
WITH answers AS (
    SELECT size_band(tag_pair_count) AS answer, input_key FROM counted_inputs
)

FROM input_shares('answers')
ORDER BY try_cast(regexp_extract(answer, '\d+') AS INTEGER), answer
