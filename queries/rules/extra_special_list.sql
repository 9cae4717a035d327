-- Checks: extra_special_tokens is not an object. Version 5 saves a list there, on which version 4 raises
--   AttributeError.
-- Severity: warning
-- Affects: 4.47 to 4.57
-- Remedy: To serve both versions, rename the key to additional_special_tokens.
-- Fix: safe
SELECT
    input_id,
    release,
    checked_if(has_tokenizer_config IS NOT NULL, CASE coalesce(extra_special_tokens_type, 'object')
        WHEN 'object' THEN false
        WHEN 'list' THEN rejects.extra_special_list
        WHEN 'null' THEN rejects.extra_special_null
        ELSE rejects.extra_special_text
    END) AS fires,
    fires AS breaks,
    concat('extra_special_tokens is of type ', extra_special_tokens_type, '; version 4 needs an object') AS message,
    in_config('extra_special_tokens', extra_special_tokens_type, 'object') AS evidence
FROM loads
