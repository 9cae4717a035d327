-- Checks: No file names a tokenizer class or a model type that has one, so AutoTokenizer cannot choose.
--   Version 4 may still guess from a word such as "t5" in the path, and a pipeline names the class
--   elsewhere.
-- Severity: error
-- Affects: 4.x; 5.x too without tokenizer.json
-- Remedy: Add tokenizer_class to tokenizer_config.json.
-- Fix: safe
SELECT
    input_id,
    release,
    checked_if(doubt IS DISTINCT FROM 'an unread file' OR class_basis IS NOT NULL, coalesce(
        class_basis = 'no class'
        OR class_basis = 'fallback' AND tokenizer_class IS NULL AND NOT has_a_class_of_its_own AND vocabulary_outcome = 'fails',
        false
    )) AS fires,
    fires AS breaks,
    CASE WHEN has_tokenizer_json THEN 'safe' WHEN has_vocabulary THEN 'unsafe' END AS fix,
    concat('no file names a tokenizer_class, and the model type is ', coalesce(model_type, 'not set')) AS message,
    in_config('tokenizer_class', NULL, 'a class of transformers') AS evidence
FROM loads
JOIN across_releases USING (input_id)
