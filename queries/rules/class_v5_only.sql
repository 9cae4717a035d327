-- Checks: tokenizer_class names a class that only version 5 has.
-- Severity: warning
-- Affects: 4.x
-- Remedy: To serve both versions, set tokenizer_class to PreTrainedTokenizerFast.
-- Fix: safe
SELECT
    input_id,
    release,
    checked_if(
        has_tokenizer_config IS NOT NULL,
        class_basis IS NOT DISTINCT FROM 'unknown class' AND came_with_version_5
    ) AS fires,
    fires AS breaks,
    concat('tokenizer_class is ', tokenizer_class, ', which version 4 does not have') AS message,
    in_config('tokenizer_class', tokenizer_class, 'PreTrainedTokenizerFast') AS evidence
FROM loads
JOIN across_releases USING (input_id)
