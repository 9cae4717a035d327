-- Checks: An old ByT5 save has added tokens. Later releases shift every sentinel by their number, so ids
--   decode as other tokens.
-- Severity: error
-- Affects: 4.34 and later, 5.x
-- Remedy: Write an added_tokens_decoder with the sentinels from 259 and the added tokens after them.
-- Fix: unsafe
SELECT
    input_id,
    release,
    is_byt5_class AND NOT has_added_tokens_decoder AND checked_if(NOT is_single_file, added_tokens_file_count > 0) AS fires,
    concat('added_tokens.json has ', added_tokens_file_count, ' tokens, which moves <extra_id_0> to ', sentinel_0_id)
        AS message,
    [seen('added_tokens.json', '<extra_id_0>', sentinel_0_id, 259)] AS evidence
FROM loads
