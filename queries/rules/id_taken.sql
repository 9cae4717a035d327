-- Checks: A new token claims an id that the vocabulary already uses. Fast tokenizers give it another.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Rename the piece in the vocabulary itself, or number the token after the vocabulary.
SELECT
    profile_id,
    taken_ids != '' AS fires,
    concat('the vocabulary already uses the id of ', taken_ids) AS message
FROM facts
