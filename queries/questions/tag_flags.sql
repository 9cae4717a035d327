-- Question: Are paired tags flagged special or normalized?
-- Grain: a pair of flags
-- Chapter: tags
-- Order: 7
-- Population: repos with paired tags
-- Finding: In {share} of tagged repos, the tags are {answer}
-- Absent: .*unknown.*
WITH token_set_answers AS (
    SELECT
        token_set_id,
        concat(
            flag_label('special', bool_and(is_special), bool_or(is_special)),
            ', ',
            flag_label('normalized', bool_and(is_normalized), bool_or(is_normalized))
        ) AS answer
    FROM tag_names
    WHERE is_paired
    GROUP BY token_set_id
),

answers AS (
    SELECT answer, input_key FROM counted_inputs JOIN token_set_answers USING (token_set_id)
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
