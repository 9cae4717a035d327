-- Checks: Text is turned to lower case, but many pieces of the vocabulary have capitals and so are never used.
--   BERT's classes do that unless do_lower_case is false.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Set do_lower_case to false and remove any Lowercase step, unless the model was trained on lower case.
-- Fix: unsafe
SELECT
    input_id,
    folds_case AND cased_piece_percent >= 2 AS fires,
    concat(
        'text is turned to lower case, but about ', cased_piece_percent, '% of the vocabulary''s pieces have capitals'
    ) AS message,
    if(
        'Lowercase' IN normalizers,
        [seen('tokenizer.json', 'normalizer', 'Lowercase', 'no such step')],
        in_config('do_lower_case', if('do_lower_case' IN config_keys, 'true', 'true by default'), false)
    ) AS evidence
FROM facts
