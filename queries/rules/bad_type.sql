-- Checks: A setting or a token has a type that the loader rejects.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Write extra_ids as a whole number and tokens as strings.
SELECT
    profile_id,
    checked_if(
        has_tokenizer_config IS NOT NULL,
        bad_values_v4 != '' OR bad_extra_ids IS NOT NULL AND takes_extra_ids(class_v4)
    ) AS breaks_v4,
    checked_if(
        has_tokenizer_config IS NOT NULL,
        bad_values_v5 != '' OR bad_extra_ids IS NOT NULL AND takes_extra_ids(class_v5)
    ) AS breaks_v5,
    breaks_v4 OR breaks_v5 AS fires,
    concat_ws(', ', 'extra_ids is ' || bad_extra_ids, nullif(bad_values_v4, '')) AS message
FROM facts
