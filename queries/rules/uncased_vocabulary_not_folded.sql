-- Checks: The vocabulary has no capitals, yet text is not turned to lower case: a setting turns that off, the
--   class ignores do_lower_case, or the step is missing. Every capital becomes the unknown token.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Set do_lower_case to true for a BERT class; for another, add a Lowercase step to tokenizer.json.
-- Fix: unsafe
SELECT
    input_id,
    NOT folds_case
    -- A small vocabulary with no such setting is most often for speech or for symbols, which have no capitals.
    AND (declared_folding IS NOT NULL OR coalesce(vocabulary_size >= 5000, false))
    AND cased_piece_percent = 0
    AND contains(unspelled_ascii, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ')
    AND NOT contains(unspelled_ascii, 'abcde') AS fires,
    'the vocabulary has no capitals, but '
    || if(declared_folding, 'do_lower_case has no effect on this class', 'text is not lowercased') AS message,
    if(
        declared_folding OR 'do_lower_case' NOT IN config_keys,
        [seen('tokenizer.json', 'normalizer', 'no case folding', 'a step that folds case')],
        in_config('do_lower_case', false, true)
    ) AS evidence
FROM facts
