-- Checks: An added token is one character or a part of common words. It is cut out of every word that holds it,
--   and decoding puts a space after it, or skips it if it is special. It is information for a symbol, or where
--   decoding gives the word back whole.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Make it a piece of the vocabulary itself, or add a whole word with single_word=True.
SELECT
    input_id,
    word_splitters != [] AS fires,
    if(word_splitters[1].is_harmful, 'warning', 'info') AS severity,
    if(word_splitters[1].detail IS NULL, 'decoding puts a space after', 'words are cut at')
    || ' these added tokens, even in mid-word: '
    || some_of([concat(t.token, ' (as in ' || t.detail || ')') FOR t IN word_splitters]) AS message,
    [seen(added_tokens_source, t.token, 'an added token', 'a piece of the vocabulary') FOR t IN word_splitters] AS evidence
FROM facts
