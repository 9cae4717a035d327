-- Question: Does the declared extra_ids match the sentinels that the tokenizer has?
-- Grain: agreement, or a pair of declared and actual counts
-- Chapter: extra_ids
-- Order: 2
-- Population: repos with a T5-family tokenizer
-- Finding: extra_ids equals the sentinel count in {share} of T5 repos
-- Focus: equal
-- Featured: yes
WITH answers AS (
    SELECT
        CASE
            WHEN sentinel_count IS NULL OR has_tokenizer_config IS NULL THEN 'unknown'
            WHEN extra_ids = sentinel_count THEN 'equal'
            ELSE concat(coalesce('declares ' || extra_ids, 'not declared'), ', has ', sentinel_count)
        END AS answer,
        input_key
    FROM counted_inputs
    WHERE family = 't5'
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
