-- Question: What breaks loading under transformers 4.57?
-- Grain: a rule; a repo may break several
-- Chapter: compatibility
-- Order: 6
-- Population: repos with a surveyed tokenizer
-- Finding: {answer} stops, or is predicted to stop, {share} of repos from loading under 4.57
WITH answers AS (
    SELECT code AS answer, input_key
    FROM counted_inputs
    LEFT JOIN (SELECT input_key, code FROM input_findings WHERE breaks_v4) USING (input_key)
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
