-- Question: Which names do custom paired tags carry most often?
-- Grain: a tag name; a repo has many
-- Chapter: tags
-- Order: 1
-- Population: repos with paired tags that are, or may be, custom
-- Finding: The commonest custom paired tags are {leaders}
-- Empty: No tokenizer of this crawl has paired tags that its base lacks.
-- Featured: yes
-- Absent: \(base unknown\)
WITH names AS (
    SELECT DISTINCT custom_key, if(is_custom, name, '(base unknown)') AS answer FROM custom_tokens WHERE is_paired
),

answers AS (SELECT * FROM tokenizer_folders JOIN names USING (custom_key) WHERE is_counted)

FROM shares('answers')
ORDER BY repos DESC, answer
