-- Checks: The class adjusts the normalizer or pre-tokenizer of tokenizer.json, and there is none, so loading
--   raises TypeError. BERT's classes do this in version 4.
-- Severity: error
-- Affects: 4.x
-- Remedy: Set tokenizer_class to PreTrainedTokenizerFast, which loads tokenizer.json as it stands.
WITH steps AS (
    SELECT
        *,
        rejects.no_normalizer AND normalizers = [] AS lacks_normalizer,
        rejects.no_pre_tokenizer AND NOT has_pre_tokenizer AS lacks_pre_tokenizer
    FROM loads
)

SELECT
    input_id,
    release,
    'tokenizer.json' IN vocabulary_files AND has_tokenizer_json AND (lacks_normalizer OR lacks_pre_tokenizer) AS fires,
    fires AS breaks,
    [seen('tokenizer.json', if(lacks_normalizer, 'normalizer', 'pre_tokenizer'), 'null', 'a step')] AS evidence,
    concat('the ', evidence[1].key, ' of tokenizer.json is null, and ', loaded_class, ' needs one') AS message
FROM steps
