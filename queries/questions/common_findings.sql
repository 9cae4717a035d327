-- Question: Which warnings and errors are commonest?
-- Grain: a rule; a repo may fire several
-- Chapter: compatibility
-- Order: 4
-- Population: repos with a surveyed tokenizer
-- Finding: The commonest fault is {answer}, in {share} of repos
-- Observed: observed_share
-- Featured: yes
WITH answers AS (
    SELECT code AS answer, input_key
    FROM counted_inputs
    LEFT JOIN (SELECT input_key, code FROM input_findings WHERE severity != 'info') USING (input_key)
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
