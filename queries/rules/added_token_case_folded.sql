-- Checks: The tokenizer lowercases text, and its added tokens too. One of them then matches the same text as another, or
--   takes a word away from the vocabulary.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Add the token as AddedToken(text, normalized=False), or keep one spelling.
SELECT
    input_id,
    folded_tokens != [] AS fires,
    'text is lowercased, so these match the same text: '
    || some_of([concat(t.token, ' and ', t.detail) FOR t IN folded_tokens]) AS message,
    [seen(added_tokens_source, t.token, 'the same as ' || t.detail, 'a text of its own') FOR t IN folded_tokens] AS evidence
FROM facts
