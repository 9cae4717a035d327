-- Question: Why does the upgrade break repos, or change their ids?
-- Grain: a cause; a repo may have several
-- Chapter: compatibility
-- Order: 1
-- Population: repos that break or get other ids
-- Finding: The commonest cause, in {share} of the repos that break or get other ids: {answer}
-- Note: Repos that did not work before the upgrade either are not among these.
-- Empty: No real load has shown a tokenizer that breaks or gets other ids.
-- Featured: yes
WITH answers AS (SELECT cause AS answer, input_key, effect FROM counted_inputs JOIN input_causes USING (input_key))

FROM input_shares('answers')
JOIN (SELECT answer, list_sort(list(DISTINCT effect)) AS effects FROM answers GROUP BY answer) USING (answer)
ORDER BY repos DESC, answer
