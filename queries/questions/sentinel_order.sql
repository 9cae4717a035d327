-- Question: How do sentinel ids run as N rises in <extra_id_N>?
-- Grain: an order
-- Chapter: sentinels
-- Order: 1
-- Population: repos with a T5-family tokenizer
-- Finding: {share} of T5 repos number their sentinels in reverse
-- Focus: reversed
-- Headline: yes
-- Plot: stack
-- Featured: yes
WITH answers AS (
    SELECT sentinel_order AS answer, input_key FROM counted_inputs WHERE family = 't5'
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
