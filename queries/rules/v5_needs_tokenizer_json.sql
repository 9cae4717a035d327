-- Checks: Version 5 has no class of its own for this tokenizer (MT5Tokenizer, umt5, pix2struct), and its
--   generic class needs tokenizer.json.
-- Severity: error
-- Affects: 5.x
-- Remedy: Load under version 4 and save again, which writes tokenizer.json.
SELECT
    profile_id,
    class_v5 = 'TokenizersBackend'
    AND class_v4 IS NOT NULL
    AND NOT has_tokenizer_json
    AND NOT list_has_all(files, vocabulary_files_v5)
    AND has_vocabulary(files) AS breaks_v5,
    breaks_v5 AS fires,
    concat(
        'there is no tokenizer.json, and version 5 cannot build ', coalesce(tokenizer_class, class_v4),
        ' (model type ', coalesce(model_type, 'not set'), ') without one'
    ) AS message
FROM facts
