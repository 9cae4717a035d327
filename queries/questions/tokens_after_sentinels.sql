-- Question: How many tokens were added after the sentinels?
-- Grain: a band of counts
-- Chapter: sentinels
-- Order: 4
-- Population: T5-family repos with sentinels
-- Finding: {share} of repos with sentinels add no token after them
-- Focus: 0
WITH answers AS (
    SELECT size_band(tokens_after_sentinels) AS answer, input_key
    FROM counted_inputs
    WHERE family = 't5' AND sentinel_count > 0
)

FROM input_shares('answers')
ORDER BY try_cast(regexp_extract(answer, '\d+') AS INTEGER), answer
