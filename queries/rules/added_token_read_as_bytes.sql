-- Checks: An added token has letters such as ü, which stand for single bytes in a byte-level vocabulary. The
--   decoder takes them for those bytes, so the text comes back damaged.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Before training, remove the token; the vocabulary already spells it in bytes. After training keep it,
--   since the tokens that follow it would get other ids.
SELECT
    input_id,
    byte_tokens != [] AS fires,
    'decoding damages the added tokens ' || some_of([t.token FOR t IN byte_tokens]) AS message,
    [seen(added_tokens_source, t.token, 'an added token', 'no such token') FOR t IN byte_tokens] AS evidence
FROM facts
