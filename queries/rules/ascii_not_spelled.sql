-- Checks: Some printable ASCII characters have no piece and no byte fallback, so they become the unknown token:
--   braces in stock T5, and 1 in stock Donut. A vocabulary with hardly any digits or punctuation, as for speech
--   or proteins, is not meant for general text and is left alone.
-- Severity: info
-- Affects: 4.x, 5.x
-- Remedy: Nothing, unless your text has them; then add them to the vocabulary and fine-tune.
SELECT
    input_id,
    -- Of the 42 digits and marks, it spells at least a quarter.
    unspelled_ascii != '' AND length(regexp_replace(unspelled_ascii, '[A-Za-z]', '', 'g')) <= 31 AS fires,
    concat(
        'the vocabulary has no piece for the character', if(length(unspelled_ascii) > 1, 's ', ' '),
        array_to_string([to_json(c)::VARCHAR FOR c IN string_split(unspelled_ascii, '')], ' ')
    ) AS message,
    [seen(
        if(has_tokenizer_json, 'tokenizer.json', 'the vocabulary file'), 'the pieces', 'none for ' || unspelled_ascii,
        'one for each character'
    )] AS evidence
FROM facts
