-- Question: Which styles of tag and marker are in use?
-- Grain: a style; a repo may use several
-- Chapter: tags
-- Order: 2
-- Population: repos with tags or markers
-- Finding: {share} of repos with tags or markers use the style “{answer}”
WITH answers AS (
    SELECT style AS answer, input_key
    FROM counted_inputs
    JOIN (
        SELECT DISTINCT token_set_id, style
        FROM token_sets
        -- Every Donut tokenizer inherits these three, so they are not custom.
        WHERE style IS NOT NULL AND token != '<sep/>' AND NOT is_base_prompt(token)
    ) USING (token_set_id)
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
