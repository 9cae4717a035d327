-- Checks: Version 4 has to convert a SentencePiece model of word or character type, which it cannot do.
-- Severity: error
-- Affects: 4.x
-- Remedy: Load with use_fast=False, or add a tokenizer.json.
-- Fix: safe
SELECT
    input_id,
    release,
    checked_if(
        vocabulary_outcome IS NOT NULL OR vocabulary_kind IS NOT NULL OR NOT has_sentencepiece,
        vocabulary_fault IS NOT DISTINCT FROM 'wrong SentencePiece model'
    ) AS fires,
    fires AS breaks,
    concat('the SentencePiece model is of ', vocabulary_kind, ' type') AS message,
    [seen(vocabulary_files[1], 'model_type', vocabulary_kind, 'a type that ' || loaded_class || ' converts')] AS evidence
FROM loads
