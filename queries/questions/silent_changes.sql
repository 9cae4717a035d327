-- Question: Which tokenizers work before and after the upgrade, and silently give other ids?
-- Grain: how far the ids change in real loads
-- Chapter: compatibility
-- Order: 5
-- Population: repos with a tokenizer that may work under both releases
-- Finding: From transformers {before} to {after}, ordinary text gets other ids in {share} of the repos that may work
--   under both
-- Focus: ordinary text
-- Observed: observed_share
-- Plot: stack
WITH answers AS (
    SELECT coalesce(ids_change, 'unknown') AS answer, input_key
    FROM counted_inputs
    JOIN input_upgrades USING (input_key)
    WHERE effect IS NULL OR ids_change IS NOT NULL
)

SELECT shares.*, before, after
FROM input_shares('answers') AS shares
LEFT JOIN compared_builds ON true
ORDER BY repos DESC, answer
