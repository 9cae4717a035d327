-- Checks: The class builds one kind of model and tokenizer.json holds another, such as BPE under T5's class,
--   so loading raises TypeError.
-- Severity: error
-- Affects: 5.x; a few classes in 4.x too
-- Remedy: Set tokenizer_class to PreTrainedTokenizerFast, which loads tokenizer.json as it stands.
-- Fix: safe
SELECT
    input_id,
    release,
    has_tokenizer_json
    AND checked_if(
        vocabulary_outcome IS NOT NULL OR class_basis IN ('no class', 'unknown class'),
        vocabulary_fault IS NOT DISTINCT FROM 'wrong model'
    ) AS fires,
    fires AS breaks,
    concat('tokenizer.json holds a ', json_model_type, ' model under the class ', loaded_class) AS message,
    [seen('tokenizer.json', 'model.type', json_model_type, 'the model that ' || loaded_class || ' builds')] AS evidence
FROM loads
