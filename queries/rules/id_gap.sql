-- Checks: The written ids skip a number. Fast tokenizers close the gap and slow ones do not.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Fill the gap with placeholder tokens, or renumber to match the model.
SELECT
    input_id,
    id_gaps != [] AS fires,
    concat('the ids skip ahead to ', some_of([concat(c.token, ' at ', c.written_id) FOR c IN id_gaps])) AS message,
    [seen(c.file, c.token, c.written_id, c.expected_id) FOR c IN id_gaps] AS evidence
FROM facts
