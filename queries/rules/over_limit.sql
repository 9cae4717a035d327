-- Checks: A file is past a limit on size, nesting or token count, so it was not read.
-- Severity: warning
-- Affects: none; the limit is our own
-- Remedy: Check that the file is what it should be; no real tokenizer comes near the limits.
SELECT
    profile_id,
    list_filter(damage, lambda d: d.is_over_limit) AS refused,
    refused != [] AS fires,
    checked_if(NOT fires, false) AS breaks_v4,
    breaks_v4 AS breaks_v5,
    describe_damage(refused) AS message
FROM facts
