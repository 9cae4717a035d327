-- Checks: The special-token list holds another number of sentinels than extra_ids asks for, so loading
--   raises ValueError.
-- Severity: error
-- Affects: 4.x; 5.x too if the list is in special_tokens_map.json or saved under both names
-- Remedy: Set extra_ids to the number of sentinels listed, or list each sentinel exactly once.
-- Fix: safe
SELECT
    input_id,
    release,
    checked_if(
        has_tokenizer_config IS NOT NULL AND is_t5_class IS NOT NULL,
        coalesce(
            rejects.miscounted_sentinels AND expected_sentinels > 0 AND checked_sentinels != expected_sentinels
            -- T5 fills in a list that has no sentinels; ByT5 accepts only an empty one.
            AND if(rejects.no_sentinels_listed, checked_list_size, checked_sentinels) > 0,
            false
        )
    ) AS breaks,
    checked_if(NOT is_single_file OR has_added_tokens_decoder, breaks) AS fires,
    -- With no file that numbers the sentinels, extra_ids decides their ids.
    if(has_tokenizer_json, 'safe', 'unsafe') AS fix,
    concat(
        'extra_ids is ', expected_sentinels, if(extra_ids IS NULL, ' by default', ''),
        ', but additional_special_tokens lists ', checked_sentinels, ' sentinels'
    ) AS message,
    in_config('extra_ids', expected_sentinels, checked_sentinels) AS evidence
FROM loads
