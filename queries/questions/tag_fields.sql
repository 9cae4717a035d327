-- Question: Which names do paired tags carry most often?
-- Grain: a tag name; a repo has many
-- Chapter: tags
-- Order: 0
-- Population: repos with paired tags
-- Finding: The commonest paired tags are {leaders}
-- Headline: yes
-- Empty: No tokenizer of this crawl has paired tags.
-- Featured: yes
-- Absent: (?!)
WITH answers AS (
    SELECT name AS answer, input_key
    FROM counted_inputs
    JOIN tag_names USING (token_set_id)
    WHERE is_paired
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
