-- Checks: model_max_length is a string, a list or an object. The tokenizer loads, and raises TypeError on every text.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Write model_max_length as a whole number, without quotes.
-- Fix: safe
SELECT
    input_id,
    checked_if(has_tokenizer_config IS NOT NULL, non_numeric_max_length IS NOT NULL) AS fires,
    if(regexp_full_match(non_numeric_max_length, '"\d+(\.0)?"'), 'safe', NULL) AS fix,
    concat('model_max_length is ', non_numeric_max_length, ', so no text can be encoded') AS message,
    in_config('model_max_length', non_numeric_max_length, 'a whole number') AS evidence
FROM facts
