-- Question: Which warnings and errors could not be checked?
-- Grain: a rule; a repo may lack the input of several
-- Chapter: compatibility
-- Order: 10
-- Population: repos with a surveyed tokenizer
-- Finding: Most often not checked: {answer} ({share} of repos)
-- Empty: Every warning and error was checked for every repo.
WITH answers AS (
    SELECT code AS answer, input_key
    FROM counted_inputs
    LEFT JOIN (SELECT input_key, code FROM rule_results WHERE fires IS NULL AND severity != 'info') USING (input_key)
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
