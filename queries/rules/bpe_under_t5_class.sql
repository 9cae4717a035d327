-- Checks: The class rebuilds a Unigram model, but tokenizer.json holds another kind, so version 5 raises
--   TypeError.
-- Severity: error
-- Affects: 5.x
-- Remedy: Set tokenizer_class to PreTrainedTokenizerFast, which loads tokenizer.json as it stands.
SELECT
    profile_id,
    nullif(class_v5, 'unknown') IN ('T5Tokenizer', 'UdopTokenizer', 'XLMRobertaTokenizer')
    AND has_tokenizer_json
    AND json_model_type != 'Unigram' AS breaks_v5,
    breaks_v5 AS fires,
    concat('tokenizer.json holds a ', json_model_type, ' model under the class ', class_v5) AS message
FROM facts
