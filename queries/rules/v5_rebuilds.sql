-- Checks: Version 5 rebuilds a T5 tokenizer with unknown id 2, no byte fallback and only a precompiled
--   normalizer, so this one splits text differently there.
-- Severity: warning
-- Affects: 5.x
-- Remedy: Set tokenizer_class to PreTrainedTokenizerFast, which loads tokenizer.json as it stands.
SELECT
    profile_id,
    list_filter(normalizers, lambda n: n NOT IN ('Sequence', 'Precompiled', 'Strip', 'Replace')) AS own_normalizers,
    nullif(class_v5, 'unknown') = 'T5Tokenizer'
    AND has_tokenizer_json
    AND json_model_type = 'Unigram'
    AND (json_unk_id != 2 OR has_byte_fallback OR own_normalizers != []) AS fires,
    'version 5 discards ' || concat_ws(
        ', ',
        'unk_id ' || nullif(json_unk_id, 2),
        if(has_byte_fallback, 'byte fallback', NULL),
        'the normalizer ' || nullif(some_of(own_normalizers), '')
    ) AS message
FROM facts
