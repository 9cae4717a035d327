-- Checks: Version 5 picks its generic class where version 4 had a class of its own (MT5Tokenizer, umt5,
--   pix2struct and others), and the generic class needs tokenizer.json.
-- Severity: error
-- Affects: 5.x
-- Remedy: Load under version 4 and save again, which writes tokenizer.json.
-- Fix: safe
SELECT
    input_id,
    release,
    checked_if(
        has_tokenizer_json OR is_generic_class IS NOT NULL AND NOT is_single_file,
        vocabulary_fault IS NOT DISTINCT FROM 'missing file'
        AND is_generic_class
        AND has_vocabulary
        AND NOT has_tokenizer_json
        AND has_a_class_of_its_own
    ) AS fires,
    fires AS breaks,
    concat(
        'there is no tokenizer.json, and transformers ', release, ' cannot build ', coalesce(tokenizer_class, 'it'),
        ' (model type ', coalesce(model_type, 'not set'), ') without one'
    ) AS message,
    [seen('tokenizer.json', NULL, NULL, 'a vocabulary')] AS evidence
FROM loads
JOIN across_releases USING (input_id)
