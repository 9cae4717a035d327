-- Checks: The class expects a normalizer or pre-tokenizer that tokenizer.json does not have, so loading raises
--   TypeError. In version 4, BERT's classes need a normalizer and CLIP's a sequence of pre-tokenizers.
-- Severity: error
-- Affects: 4.x
-- Remedy: Set tokenizer_class to PreTrainedTokenizerFast, which loads tokenizer.json as it stands.
-- Fix: safe
WITH steps AS (
    SELECT
        *,
        rejects.no_normalizer AND normalizers = [] AS lacks_normalizer,
        rejects.no_pre_tokenizer AND pre_tokenizers = []
        OR rejects.single_pre_tokenizer AND 'Sequence' NOT IN pre_tokenizers AS lacks_pre_tokenizer
    FROM loads
)

SELECT
    input_id,
    release,
    'tokenizer.json' IN vocabulary_files AND has_tokenizer_json AND (lacks_normalizer OR lacks_pre_tokenizer) AS fires,
    fires AS breaks,
    if(
        lacks_normalizer,
        [seen('tokenizer.json', 'normalizer', 'null', 'a step')],
        [seen(
            'tokenizer.json', 'pre_tokenizer', coalesce(pre_tokenizers[1], 'null'),
            if(rejects.single_pre_tokenizer, 'a Sequence', 'a step')
        )]
    ) AS evidence,
    concat(
        'the ', evidence[1].key, ' of tokenizer.json is ', evidence[1].found, ', and ', loaded_class, ' needs ',
        evidence[1].expected
    ) AS message
FROM steps
