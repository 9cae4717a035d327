-- Question: In which styles are custom tags and markers written?
-- Grain: a style; a repo may use several
-- Chapter: tags
-- Order: 3
-- Population: repos with tags or markers that are, or may be, custom
-- Finding: The commonest style of custom tag is “{answer}” ({share} of the repos that may have one)
-- Empty: No tokenizer of this crawl has a tag or marker that its base lacks.
-- Absent: \(base unknown\)
WITH styles AS (
    SELECT DISTINCT custom_key, if(is_custom, style, '(base unknown)') AS answer FROM custom_tokens WHERE style IS NOT NULL
),

answers AS (SELECT * FROM tokenizer_folders JOIN styles USING (custom_key) WHERE is_counted)

FROM shares('answers')
ORDER BY repos DESC, answer
