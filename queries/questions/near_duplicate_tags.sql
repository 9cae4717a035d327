-- Question: Which tag names differ only in spaces or separators?
-- Grain: a group of spellings
-- Chapter: tags
-- Order: 8
-- Population: repos with paired tags
-- Finding: {share} of tagged repos have both {answer}
-- Empty: No two tag names differ only so.
WITH answers AS (
    SELECT spellings AS answer, input_key
    FROM counted_inputs
    LEFT JOIN near_duplicate_names USING (token_set_id)
    WHERE tag_pair_count > 0
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
