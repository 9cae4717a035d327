-- Question: Which class tokens do Donut checkpoints define?
-- Grain: a class token; a repo may have several
-- Chapter: donut
-- Order: 4
-- Population: repos with a Donut tokenizer
-- Finding: The commonest class tokens are {leaders}
WITH answers AS (
    SELECT answer, input_key
    FROM counted_inputs
    LEFT JOIN (SELECT input_key, unnest(class_tokens) AS answer FROM inputs) USING (input_key)
    WHERE family = 'donut'
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
