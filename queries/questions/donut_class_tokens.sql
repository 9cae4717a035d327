-- Question: Which class tokens do they define?
-- Grain: a class token; a repo may have several
-- Chapter: donut
-- Order: 4
-- Population: repos with a Donut tokenizer
-- Finding: Commonest class token: {answer} ({share} of Donut repos)
WITH answers AS (
    SELECT answer, counted.*
    FROM counted
    LEFT JOIN (SELECT profile_key, unnest(class_tokens) AS answer FROM profiles) USING (profile_key)
    WHERE family = 'donut'
)

FROM shares('answers')
ORDER BY repos DESC, answer
