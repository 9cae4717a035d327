-- Checks: A new token claims an id that the vocabulary already uses. Fast tokenizers give it another.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Rename the piece in the vocabulary itself, or number the token after the vocabulary.
SELECT
    input_id,
    taken_ids != [] AS fires,
    concat('the vocabulary already uses the id of ', some_of([concat(c.token, ' at ', c.written_id) FOR c IN taken_ids])) AS message,
    [seen(c.file, c.token, c.written_id, c.expected_id) FOR c IN taken_ids] AS evidence
FROM facts
