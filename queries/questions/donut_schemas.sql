-- Question: Which sets of fields do Donut checkpoints extract?
-- Grain: a distinct set of field names
-- Chapter: donut
-- Order: 1
-- Population: repos with a Donut tokenizer
-- Finding: The commonest schema is in {share} of Donut repos
WITH answers AS (
    SELECT coalesce(schema_label(fields, schema_id), 'no fields') AS answer, input_key FROM counted_inputs WHERE family = 'donut'
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
