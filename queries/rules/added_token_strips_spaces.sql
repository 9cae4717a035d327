-- Checks: An added token has lstrip or rstrip, so the spaces and newlines beside it are lost, in a tokenizer
--   that otherwise keeps them. Masks and sentinels are meant to. It is information for a core token, and for a tag
--   that only loses the space before it.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Set lstrip and rstrip to false, unless the model was trained with them.
-- Fix: unsafe
SELECT
    input_id,
    space_strippers != [] AS fires,
    if(space_strippers[1].is_harmful, 'warning', 'info') AS severity,
    'white space is lost beside ' || some_of([concat(t.token, ' (', t.detail, ')') FOR t IN space_strippers]) AS message,
    [seen(added_tokens_source, t.token, t.detail, 'no stripping') FOR t IN space_strippers] AS evidence
FROM facts
