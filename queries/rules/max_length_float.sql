-- Checks: model_max_length is NaN or a float, so truncating or padding to it raises TypeError.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Write model_max_length as a whole number.
-- Fix: safe
SELECT
    input_id,
    checked_if(has_tokenizer_config IS NOT NULL, float_max_length IS NOT NULL) AS fires,
    concat('model_max_length is ', float_max_length) AS message,
    in_config('model_max_length', float_max_length, 'a whole number') AS evidence
FROM facts
