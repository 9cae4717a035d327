-- Checks: additional_special_tokens names no sentinel although extra_ids is above zero. Calling
--   add_special_tokens causes this, since it replaces the list.
-- Severity: info
-- Affects: 4.34.1 and earlier
-- Remedy: Nothing, unless old releases must load it; then put the sentinels back in the list.
SELECT
    input_id,
    release,
    checked_if(
        has_tokenizer_config IS NOT NULL,
        config_list_sentinels IS NOT DISTINCT FROM 0 AND is_t5_class AND expected_sentinels > 0
    ) AS fires,
    concat('additional_special_tokens lists none of the ', expected_sentinels, ' sentinels') AS message,
    in_config('additional_special_tokens', '0 sentinels', expected_sentinels || ' sentinels') AS evidence
FROM loads
