-- Question: Which tokenizers does the upgrade change in any way: ids, decoded text, special tokens, pairs or chats?
-- Grain: a verdict of real loads
-- Chapter: compatibility
-- Order: 1
-- Population: repos with a surveyed tokenizer
-- Finding: From transformers {period}, {share} of repos broke or changed in ids, decoded text or another way
-- Focus: broke or changed
-- Empty: No tokenizer has been loaded under two releases.
-- Observed: observed_share
-- Featured: yes
WITH answers AS (
    SELECT
        CASE
            WHEN ids_change = 'ties' AND json_array_length(differences) = 1 THEN 'differs by ties only'
            WHEN verdict IN ('broken', 'changed') THEN 'broke or changed'
            ELSE coalesce(verdict, 'unknown')
        END AS answer,
        input_key
    FROM counted_inputs
    JOIN input_upgrades USING (input_key)
    WHERE EXISTS (FROM input_comparisons WHERE verdict IS NOT NULL)
)

SELECT *, (SELECT any_value(before || ' to ' || after) FROM input_comparisons) AS period
FROM input_shares('answers')
ORDER BY repos DESC, answer
