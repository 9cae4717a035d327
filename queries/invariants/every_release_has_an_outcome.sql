-- Holds: Each input has one prediction for each release
SELECT input_key, count(release) AS found
FROM inputs
LEFT JOIN predictions USING (input_key)
GROUP BY input_key
HAVING found != (SELECT count(*) FROM releases)
