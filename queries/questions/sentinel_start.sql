-- Question: At which id does the block of sentinels start?
-- Grain: a lowest sentinel id
-- Chapter: sentinels
-- Order: 3
-- Population: T5-family repos with sentinels
-- Finding: Commonest lowest sentinel id: {answer} ({share} of repos with sentinels)
WITH answers AS (
    SELECT coalesce(sentinel_first_id::VARCHAR, 'unknown') AS answer, *
    FROM counted
    WHERE family = 't5' AND sentinel_count > 0
)

FROM shares('answers')
ORDER BY repos DESC, answer
