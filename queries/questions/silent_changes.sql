-- Question: Which tokenizers work under both 4.57 and transformers 5, and silently give other ids?
-- Grain: how far the ids change, predicted unless real loads have verified it
-- Chapter: compatibility
-- Order: 2
-- Population: repos with a tokenizer that may work under both releases
-- Finding: Ordinary text gets other ids under transformers 5 in {share} of the repos that may work under both
-- Focus: ordinary text
-- Plot: stack
-- Featured: yes
WITH answers AS (
    SELECT coalesce(ids_change, 'unknown') AS answer, input_key
    FROM counted_inputs
    JOIN input_ids_changes USING (input_key)
    WHERE NOT has_no_comparison
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
