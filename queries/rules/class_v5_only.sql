-- Checks: tokenizer_class names a class that only version 5 has.
-- Severity: warning
-- Affects: 4.x
-- Remedy: To serve both versions, set tokenizer_class to PreTrainedTokenizerFast.
SELECT
    profile_id,
    checked_if(
        has_tokenizer_config IS NOT NULL,
        coalesce(tokenizer_class IN ('TokenizersBackend', 'PythonBackend', 'SentencePieceBackend'), false)
    ) AS breaks_v4,
    breaks_v4 AS fires,
    concat('tokenizer_class is ', tokenizer_class, ', which version 4 does not have') AS message
FROM facts
