-- Question: Which inputs are behind each row of a figure?
-- Grain: an answer
-- Given: members
SELECT answer, list(input) AS numbers
FROM members
JOIN page_inputs USING (input_key)
WHERE answer IS NOT NULL
GROUP BY ALL
