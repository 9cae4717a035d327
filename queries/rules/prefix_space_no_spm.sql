-- Checks: Any add_prefix_space but null makes T5's and Llama's classes in version 4 rebuild the tokenizer from
--   the SentencePiece model, and there is none. from_slow does the same to any class.
-- Severity: error
-- Affects: 4.38 to 4.57
-- Remedy: Remove the setting from tokenizer_config.json, or add the SentencePiece model.
-- Fix: safe
SELECT
    input_id,
    release,
    checked_if(
        has_tokenizer_config IS NOT NULL AND (json_ignored_by IS NULL OR NOT is_single_file),
        coalesce(json_ignored_by IN ('add_prefix_space', 'from_slow') AND vocabulary_fault = 'missing file', false)
    ) AS fires,
    fires AS breaks,
    if(has_tokenizer_json, 'safe', NULL) AS fix,
    concat(
        json_ignored_by, ' is ', if(json_ignored_by = 'from_slow', 'true', add_prefix_space),
        ', and ', vocabulary_files[1], ' is missing'
    ) AS message,
    in_config(json_ignored_by, if(json_ignored_by = 'from_slow', 'true', add_prefix_space), 'null') AS evidence
FROM loads
