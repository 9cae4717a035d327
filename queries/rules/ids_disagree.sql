-- Checks: A token has one id in tokenizer_config.json and another in tokenizer.json. Version 4 follows
--   tokenizer.json and version 5 the config.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Find the ids that the model was trained with, and save both files from that tokenizer.
-- Fix: safe
SELECT
    input_id,
    disagreeing_ids != [] AS fires,
    'tokenizer_config.json and tokenizer.json disagree on '
    || some_of([concat(c.token, ' (', c.written_id, ' against ', c.expected_id, ')') FOR c IN disagreeing_ids]) AS message,
    [seen(c.file, c.token, c.written_id, c.expected_id) FOR c IN disagreeing_ids] AS evidence
FROM facts
