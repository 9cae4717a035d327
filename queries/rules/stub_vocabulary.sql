-- Checks: tokenizer.json holds only core tokens and sentinels, so all text becomes <unk>. Version 5 saves
--   this after loading a folder with no vocabulary.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Copy the tokenizer files from the base model.
SELECT
    profile_id,
    is_t5_class(class_v4)
    AND has_tokenizer_json
    -- Where the size is unknown, only the ends were read, and no stub is that long.
    AND json_vocabulary_size IS NOT DISTINCT FROM expected_sentinels + 4
    AND (expected_sentinels = 0 OR sentinel_0_id = expected_sentinels + 3) AS fires,
    concat('tokenizer.json has ', json_vocabulary_size, ' pieces, of which ', expected_sentinels, ' are sentinels')
        AS message
FROM facts
