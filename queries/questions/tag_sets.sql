-- Question: Which whole sets of tags are shared?
-- Grain: a distinct set of tag names
-- Chapter: tags
-- Order: 4
-- Population: repos with paired tags
-- Finding: The commonest set of tags is in {share} of tagged repos
WITH answers AS (
    SELECT schema_label(fields, schema_id) AS answer, input_key FROM counted_inputs WHERE fields != []
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
