-- Question: Which styles of tag and marker are in use?
-- Grain: a style; a repo may use several
-- Chapter: tags
-- Order: 2
-- Population: repos with tags or markers
-- Finding: Commonest style: {answer} ({share} of repos)
WITH answers AS (
    SELECT style AS answer, counted.*
    FROM counted
    JOIN (SELECT DISTINCT token_set_id, style FROM token_sets WHERE style IS NOT NULL) USING (token_set_id)
)

FROM shares('answers')
ORDER BY repos DESC, answer
