-- Checks: The written ids skip a number. Fast tokenizers close the gap and slow ones do not.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Fill the gap with placeholder tokens, or renumber to match the model.
SELECT
    profile_id,
    id_gaps != '' AS fires,
    concat('the ids skip ahead to ', id_gaps) AS message
FROM facts
