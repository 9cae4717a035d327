-- Checks: In real loads, the tokenizer is neither its base's nor that with more tokens. It is an error against the
--   base of `check --base`, or if ids moved under an adapter. Against a base that the folder declares, moved ids are
--   a warning, and anything else is information. Only `check` has bases.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: If that is not intended, start again from the base's tokenizer. If ids moved, add your tokens in the
--   order that training used, from a list and never from a set. If it is intended, pass --ignore DIFFERS_FROM_BASE.
SELECT
    input_id,
    verdict = 'differs' AS fires,
    CASE
        WHEN is_named OR (has_moved_ids AND is_adapter) THEN 'error'
        WHEN has_moved_ids THEN 'warning'
        ELSE 'info'
    END AS severity,
    concat('it differs from its base ', base, ': ', summary) AS message,
    [seen(NULL, base, summary, 'the same, or more tokens')] AS evidence
FROM bases
JOIN loadable USING (input_key)
