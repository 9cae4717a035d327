-- Question: At which id does the block of sentinels start?
-- Grain: a lowest sentinel id
-- Chapter: sentinels
-- Order: 3
-- Population: T5-family repos with sentinels
-- Finding: The sentinels start at id {answer} in {share} of the repos that have them
WITH answers AS (
    SELECT coalesce(sentinel_first_id::VARCHAR, 'unknown') AS answer, input_key
    FROM counted_inputs
    WHERE family = 't5' AND sentinel_count > 0
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
