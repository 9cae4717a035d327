-- Checks: A file is past a limit on size, nesting or token count, so it was not read.
-- Severity: warning
-- Affects: none; the limit is our own
-- Remedy: Check that the file is what it should be; no real tokenizer comes near the limits.
SELECT
    input_id,
    release,
    refused != [] AS fires,
    checked_if(NOT fires, false) AS breaks,
    describe_damage(refused) AS message,
    [seen(d.file, NULL, d.cause, 'a file within the limits') FOR d IN refused] AS evidence
FROM (SELECT *, [d FOR d IN damage IF d.is_over_limit] AS refused FROM loads)
