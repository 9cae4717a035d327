-- Checks: tokenizer_config.json holds a tokenizer_file or vocab_file from the machine that saved it, and
--   version 4 follows it instead of the file at hand.
-- Severity: error
-- Affects: 4.x
-- Remedy: Delete the key from tokenizer_config.json.
SELECT
    profile_id,
    has_tokenizer_json AND coalesce(
        saved_tokenizer_file != 'null' AND (vocabulary_files_v4 = ['tokenizer.json'] OR is_single_file)
        OR saved_tokenizer_file = 'null' AND lacks(files, vocabulary_files_v4, false),
        false
    ) AS hides_json,
    saved_vocab_file IS NOT NULL
    AND NOT is_single_file
    AND coalesce(vocabulary_files_v4[1] != 'tokenizer.json', false) AS hides_vocabulary,
    checked_if(
        has_tokenizer_config IS NOT NULL AND (saved_vocab_file IS NULL OR NOT is_single_file),
        hides_json OR hides_vocabulary
    ) AS breaks_v4,
    breaks_v4 AS fires,
    if(hides_json, 'tokenizer_file is ' || saved_tokenizer_file, 'vocab_file is ' || saved_vocab_file) AS message
FROM facts
