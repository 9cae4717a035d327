-- Question: Which warnings and errors could not be checked?
-- Grain: a rule; a repo may lack the input of several
-- Chapter: compatibility
-- Order: 6
-- Population: repos with a surveyed tokenizer
-- Finding: Most often not checked: {answer} ({share} of repos)
-- Empty: Every warning and error was checked for every repo.
WITH answers AS (
    SELECT code AS answer, counted.*
    FROM counted
    LEFT JOIN (SELECT profile_id, code FROM rule_results WHERE fires IS NULL AND severity != 'info') USING (profile_id)
)

FROM shares('answers')
ORDER BY repos DESC, answer
