-- Checks: The vocabulary spells unknown characters in bytes, but the class builds a model that does not, so those
--   characters become the unknown token.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Save a tokenizer.json whose model has byte_fallback, and set tokenizer_class to PreTrainedTokenizerFast.
SELECT
    input_id,
    drop_byte_fallback != [] AS fires,
    'the vocabulary has byte fallback, and the class drops it under ' || array_to_string(drop_byte_fallback, ' and ')
    || ', so rare characters become the unknown token' AS message,
    in_config('tokenizer_class', tokenizer_class, 'PreTrainedTokenizerFast') AS evidence
FROM facts
