-- Checks: The ids in added_tokens.json do not continue from the end of the vocabulary. Slow tokenizers have
--   saved it so since 4.34.
-- Severity: info
-- Affects: 4.33 and earlier
-- Remedy: Nothing, unless old releases must load it; then remove the tokens that the vocabulary already
--   holds.
SELECT
    input_id,
    out_of_step_added_tokens != [] AS fires,
    'added_tokens.json has '
    || some_of([concat(c.token, ' at ', c.written_id, ', not ', c.expected_id) FOR c IN out_of_step_added_tokens])
        AS message,
    [seen(c.file, c.token, c.written_id, c.expected_id) FOR c IN out_of_step_added_tokens] AS evidence
FROM facts
