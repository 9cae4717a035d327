-- Checks: tokenizer.json adds tokens that added_tokens_decoder lacks. Version 4 keeps them and version 5
--   drops them.
-- Severity: error
-- Affects: 5.x
-- Remedy: Load under version 4 and save again, so that the files agree.
-- Fix: safe
SELECT
    input_id,
    release,
    dropped_json_tokens != [] AS fires,
    concat('only tokenizer.json has ', some_of([c.token FOR c IN dropped_json_tokens])) AS message,
    [seen(c.file, c.token, c.written_id, 'an entry in added_tokens_decoder') FOR c IN dropped_json_tokens] AS evidence
FROM loads
