-- Checks: A key of tokenizer_config.json is the name of a tokenizer method, so loading raises
--   AttributeError.
-- Severity: error
-- Affects: 4.41 and later, 5.x
-- Remedy: Delete the key; it is an argument for calling the tokenizer, not a setting.
-- Fix: safe
SELECT
    input_id,
    release,
    rejects.method_as_key AND checked_if(has_tokenizer_config IS NOT NULL, reserved_keys != []) AS fires,
    fires AS breaks,
    concat('tokenizer_config.json has the key ', some_of(reserved_keys)) AS message,
    [seen('tokenizer_config.json', key, 'the name of a method', 'no such key') FOR key IN reserved_keys] AS evidence
FROM loads
