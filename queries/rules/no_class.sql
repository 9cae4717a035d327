-- Checks: No file names a tokenizer class or a model type that has one, so AutoTokenizer cannot choose.
--   Version 4 may still guess from a word such as "t5" in the path, and a pipeline names the class
--   elsewhere.
-- Severity: error
-- Affects: 4.x; 5.x too without tokenizer.json
-- Remedy: Add tokenizer_class to tokenizer_config.json.
SELECT
    profile_id,
    checked_if(class_v4 IS DISTINCT FROM 'unknown' AND NOT is_single_file, class_v4 IS NULL AND NOT is_single_file)
        AS breaks_v4,
    breaks_v4 AND class_v5 = 'TokenizersBackend' AND NOT list_has_all(files, vocabulary_files_v5) AS breaks_v5,
    breaks_v4 AS fires,
    concat('tokenizer_config.json names no tokenizer_class, and the model type is ', coalesce(model_type, 'not set'))
        AS message
FROM facts
