-- Checks: The special-token list holds another number of sentinels than extra_ids asks for, so loading
--   raises ValueError.
-- Severity: error
-- Affects: 4.x; 5.x too if the list is in special_tokens_map.json or saved under both names
-- Remedy: Set extra_ids to the number of sentinels listed, or list each sentinel exactly once.
SELECT
    profile_id,
    checked_if(
        has_tokenizer_config IS NOT NULL,
        miscounts(class_v4, expected_sentinels, checked_sentinels_v4, checked_list_size_v4)
    ) AS breaks_v4,
    checked_if(
        has_tokenizer_config IS NOT NULL,
        miscounts(class_v5, expected_sentinels, checked_sentinels_v5, checked_list_size_v5)
    ) AS breaks_v5,
    checked_if(NOT is_single_file OR has_added_tokens_decoder, breaks_v4 OR breaks_v5) AS fires,
    concat(
        'extra_ids is ', expected_sentinels, if(extra_ids IS NULL, ' by default', ''),
        ', but additional_special_tokens lists ', coalesce(checked_sentinels_v4, checked_sentinels_v5), ' sentinels'
    ) AS message
FROM facts
