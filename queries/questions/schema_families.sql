-- Question: Which families of near-identical schemas do Donut checkpoints extract?
-- Grain: a family, named after a public dataset or after its most widespread schema
-- Chapter: donut
-- Order: 0
-- Population: repos with a Donut tokenizer
-- Finding: The largest family of schemas is {answer} ({share} of Donut repos)
-- Featured: yes
WITH answers AS (
    SELECT coalesce(schema_family, 'no fields') AS answer, input_key, schema_id
    FROM counted_inputs
    LEFT JOIN schema_groups USING (schema_id)
    WHERE family = 'donut'
)

FROM input_shares('answers')
JOIN (SELECT answer, count(DISTINCT schema_id) AS schemas FROM answers GROUP BY answer) USING (answer)
ORDER BY repos DESC, answer
