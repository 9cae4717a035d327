-- Checks: extra_special_tokens is not an object. Version 5 saves a list there, on which version 4 raises
--   AttributeError.
-- Severity: warning
-- Affects: 4.47 to 4.57
-- Remedy: To serve both versions, rename the key to additional_special_tokens.
SELECT
    profile_id,
    checked_if(has_tokenizer_config IS NOT NULL, coalesce(extra_special_tokens_type != 'object', false)) AS breaks_v4,
    coalesce(extra_special_tokens_type IN ('string', 'scalar'), false) AS breaks_v5,
    breaks_v4 AS fires,
    concat('extra_special_tokens is of type ', extra_special_tokens_type, '; version 4 needs an object') AS message
FROM facts
