-- Checks: special_tokens_map.json lists tokens as objects and no other file overrides it, so version 5
--   raises TypeError. Old CodeT5 saves do this.
-- Severity: error
-- Affects: 5.x
-- Remedy: Write the entries as plain strings, or load under version 4 and save again.
-- Fix: safe
SELECT
    input_id,
    release,
    rejects.map_objects AND checked_if(
        has_added_tokens_decoder OR (has_tokenizer_config IS NOT NULL AND NOT is_single_file),
        has_tokenizer_config IS NOT NULL
        AND map_object_entries != []
        AND 'additional_special_tokens' NOT IN config_keys
        AND extra_special_tokens_type IS DISTINCT FROM 'list'
    ) AS fires,
    fires AS breaks,
    concat('special_tokens_map.json lists these special tokens as objects: ', some_of(map_object_entries)) AS message,
    [seen('special_tokens_map.json', token, 'an object', 'a string') FOR token IN map_object_entries] AS evidence
FROM loads
