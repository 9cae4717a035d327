-- Question: Which custom lone markers, such as [INST] or <hl>, are added?
-- Grain: a token in brackets that has no closing half, or a series of them with N for the number
-- Chapter: tags
-- Order: 2
-- Population: repos with a lone marker that is, or may be, custom
-- Finding: The commonest custom lone markers are {leaders}
-- Empty: No tokenizer of this crawl has a lone marker that its base lacks.
-- Featured: yes
-- Absent: \(base unknown\)
WITH names AS (
    SELECT DISTINCT custom_key, if(is_custom, marker_name(token, custom_key), '(base unknown)') AS answer
    FROM custom_tokens
    WHERE kind = 'lone_marker'
),

answers AS (SELECT * FROM tokenizer_folders JOIN names USING (custom_key) WHERE is_counted)

FROM shares('answers')
ORDER BY repos DESC, answer
