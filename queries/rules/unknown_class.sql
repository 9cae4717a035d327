-- Checks: tokenizer_class names a class that the release does not have, and no auto_map leads to code for it.
-- Severity: error
-- Affects: 4.x; 5.x falls back to the generic class
-- Remedy: Name a class of transformers, such as PreTrainedTokenizerFast, or add the class's code and an auto_map.
-- Fix: safe
SELECT
    input_id,
    release,
    checked_if(
        has_tokenizer_config IS NOT NULL,
        class_basis IS NOT DISTINCT FROM 'unknown class' AND NOT came_with_version_5
    ) AS fires,
    fires AS breaks,
    if(has_tokenizer_json, 'safe', NULL) AS fix,
    concat('tokenizer_class is ', tokenizer_class, ', which transformers ', release, ' does not have') AS message,
    in_config('tokenizer_class', tokenizer_class, 'a class of transformers') AS evidence
FROM loads
JOIN across_releases USING (input_id)
