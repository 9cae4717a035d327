-- Checks: special_tokens_map.json lists tokens as objects and no other file overrides it, so version 5
--   raises TypeError. Old CodeT5 saves do this.
-- Severity: error
-- Affects: 5.x
-- Remedy: Write the entries as plain strings, or load under version 4 and save again.
SELECT
    profile_id,
    checked_if(
        has_added_tokens_decoder OR (has_tokenizer_config IS NOT NULL AND NOT is_single_file),
        has_tokenizer_config IS NOT NULL
        AND map_object_entries > 0
        AND NOT list_contains(config_keys, 'additional_special_tokens')
        AND extra_special_tokens_type IS DISTINCT FROM 'list'
        AND NOT (uses_sentencepiece(vocabulary_files_v5) AND list_has_all(files, vocabulary_files_v5))
    ) AS breaks_v5,
    breaks_v5 AS fires,
    concat('special_tokens_map.json lists ', map_object_entries, ' additional special tokens as objects') AS message
FROM facts
