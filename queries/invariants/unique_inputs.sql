-- Holds: Each input has one row of facts
SELECT input_key FROM inputs GROUP BY input_key HAVING count(*) > 1
