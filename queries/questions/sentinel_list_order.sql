-- Question: Does the saved list of names run the same way as the ids?
-- Grain: a pair of id order and list order
-- Chapter: sentinels
-- Order: 5
-- Population: T5-family repos with sentinels
-- Finding: {share} of repos with sentinels have {answer}
-- Absent: .*unknown.*
WITH answers AS (
    SELECT concat('ids ', sentinel_order, ', list ', replace(sentinel_list_order, 'none', 'absent')) AS answer, input_key
    FROM counted_inputs
    WHERE family = 't5' AND sentinel_count > 0
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
