-- Question: What is predicted to break loading under transformers 5?
-- Grain: a rule; a repo may break several
-- Chapter: compatibility
-- Order: 4
-- Population: repos with a surveyed tokenizer
-- Finding: Top predicted failure on 5: {answer} ({share} of repos)
WITH answers AS (
    SELECT code AS answer, counted.*
    FROM counted
    LEFT JOIN (SELECT profile_key, code FROM profile_findings WHERE breaks_v5) USING (profile_key)
)

FROM shares('answers')
ORDER BY repos DESC, answer
