-- Checks: added_tokens.json has tokens that no other file has. It is not read beside an
--   added_tokens_decoder, so they are dropped.
-- Severity: warning
-- Affects: 4.34 and later, 5.x
-- Remedy: Add the tokens again and save, or delete the stale added_tokens.json.
-- Fix: unsafe
SELECT
    input_id,
    tokens_only_in_added_tokens != [] AS fires,
    concat('only added_tokens.json has ', some_of([c.token FOR c IN tokens_only_in_added_tokens])) AS message,
    [seen(c.file, c.token, c.written_id, 'an entry in added_tokens_decoder') FOR c IN tokens_only_in_added_tokens]
        AS evidence
FROM facts
