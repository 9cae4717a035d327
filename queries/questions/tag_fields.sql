-- Question: Which names do paired tags carry most often?
-- Grain: a tag name; a repo has many
-- Chapter: tags
-- Order: 3
-- Population: repos with paired tags
-- Finding: Commonest tag name: {answer} ({share} of tagged repos)
WITH answers AS (
    SELECT name AS answer, input_key
    FROM counted_inputs
    JOIN tag_names USING (token_set_id)
    WHERE is_paired
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
