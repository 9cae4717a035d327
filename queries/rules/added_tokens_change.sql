-- Checks: In real loads, an added token has another id under the later build, is added by one build only, or is
--   matched in other places. Another id is a warning at least; the rest is weighed as STEPS_REBUILT is.
-- Severity: error
-- Affects: 5.x
-- Remedy: Save the tokenizer from the release that the model was trained with, so that every file lists each
--   token with its id and flags.
-- Fix: safe
SELECT
    input_id,
    fires,
    if(severity = 'info' AND [e FOR e IN evidence IF e.found LIKE 'id %' AND e.expected LIKE 'id %'] != [], 'warning', severity)
        AS severity,
    fix,
    message,
    evidence
FROM id_changes
WHERE blamed = 'added tokens'
