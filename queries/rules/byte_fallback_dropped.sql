-- Checks: The vocabulary has pieces such as <0xE2>, to encode unknown characters as bytes. But the class builds a model
--   that does not use them, or tokenizer.json turns that off, so those characters become the unknown token.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Save a tokenizer.json whose model has byte_fallback, and set tokenizer_class to PreTrainedTokenizerFast.
-- Fix: unsafe
SELECT
    input_id,
    drop_byte_fallback != [] AS fires,
    'the vocabulary has pieces for bytes, but the model has no byte fallback under '
    || array_to_string(drop_byte_fallback, ' and ')
    || ', so rare characters become the unknown token' AS message,
    if(
        has_byte_fallback IS false,
        [seen('tokenizer.json', 'model.byte_fallback', false, true)],
        in_config('tokenizer_class', tokenizer_class, 'PreTrainedTokenizerFast')
    ) AS evidence
FROM facts
