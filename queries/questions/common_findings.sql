-- Question: Which warnings and errors are commonest?
-- Grain: a rule; a repo may fire several
-- Chapter: compatibility
-- Order: 5
-- Population: repos with a surveyed tokenizer
-- Finding: Commonest fault: {answer} ({share} of repos)
WITH answers AS (
    SELECT code AS answer, counted.*
    FROM counted
    LEFT JOIN (SELECT profile_key, code FROM profile_findings WHERE severity != 'info') USING (profile_key)
)

FROM shares('answers')
ORDER BY repos DESC, answer
