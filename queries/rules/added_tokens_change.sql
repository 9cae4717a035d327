-- Checks: An added token has another id under version 5, is added by one release only, or is matched in other
--   places. Another id is a warning at least; the rest is weighed as STEPS_REBUILT is.
-- Severity: error
-- Affects: 5.x
-- Remedy: Save the tokenizer from the release that the model was trained with, so that every file lists each
--   token with its id and flags.
-- Fix: safe
SELECT
    input_id,
    release,
    fires,
    if(severity = 'info' AND has_other_id, 'warning', severity) AS severity,
    message,
    evidence
FROM (
    SELECT
        *,
        [
            p FOR p IN evidence
            IF 'absent' NOT IN (p.found, p.expected) AND split_part(p.found, ',', 1) != split_part(p.expected, ',', 1)
        ] != [] AS has_other_id
    FROM release_differences
    WHERE cause = 'added tokens'
)
