-- Checks: Any add_prefix_space but null makes version 4 rebuild the tokenizer from the SentencePiece
--   model, and there is none.
-- Severity: error
-- Affects: 4.38 to 4.57
-- Remedy: Remove add_prefix_space from tokenizer_config.json, or add the SentencePiece model.
SELECT
    profile_id,
    checked_if(has_tokenizer_config IS NOT NULL, add_prefix_space IS NOT NULL)
    AND (is_t5_class(class_v4) OR class_v4 IS NOT DISTINCT FROM 'LlamaTokenizer')
    AND lacks(files, vocabulary_files_v4, is_single_file) AS breaks_v4,
    breaks_v4 AS fires,
    concat('add_prefix_space is ', add_prefix_space, ', and ', vocabulary_files_v4[1], ' is missing') AS message
FROM facts
