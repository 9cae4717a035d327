-- Question: What does an upgrade of transformers do?
-- Grain: an effect that real loads showed
-- Chapter: compatibility
-- Order: 0
-- Population: repos with a surveyed tokenizer
-- Finding: From transformers {before} to {after}, {shares[breaks]} of repos break. Ids silently change on ordinary
--   text in {shares[changes ordinary text]}, and on edge cases alone in {shares[changes edge cases]}
-- Note: “breaks” takes real loads that work before and not after. What works under neither release “stays broken”.
-- Focus: breaks
-- Observed: observed_share
-- Plot: stack
-- Headline: yes
-- Featured: yes
WITH answers AS (
    SELECT coalesce(effect, 'unknown') AS answer, input_key FROM counted_inputs JOIN input_upgrades USING (input_key)
)

SELECT shares.*, before, after
FROM input_shares('answers') AS shares
LEFT JOIN compared_builds ON true
ORDER BY list_position([
    'breaks', 'changes ordinary text', 'changes edge cases', 'differs by ties only', 'keeps its ids', 'starts to work',
    'stays broken'
], answer)
