-- Checks: Version 5 rebuilds a T5 tokenizer with unknown id 2, no byte fallback and only a precompiled
--   normalizer, so this one splits text differently there.
-- Severity: warning
-- Affects: 5.x
-- Remedy: Set tokenizer_class to PreTrainedTokenizerFast, which loads tokenizer.json as it stands.
-- Fix: safe
WITH discarded AS (
    SELECT *, [n FOR n IN normalizers IF n NOT IN ('Sequence', 'Precompiled', 'Strip', 'Replace')] AS own_normalizers
    FROM loads
)

SELECT
    input_id,
    release,
    -- Version 4 calls its class T5TokenizerFast.
    is_t5_class AND loaded_class = 'T5Tokenizer'
    AND has_tokenizer_json
    AND json_model_type = 'Unigram'
    AND (json_unk_id != 2 OR has_byte_fallback OR own_normalizers != []) AS fires,
    list_filter([
        seen('tokenizer.json', 'model.unk_id', nullif(json_unk_id, 2), 2),
        seen('tokenizer.json', 'model.byte_fallback', nullif(has_byte_fallback, false), false),
        seen('tokenizer.json', 'normalizer', nullif(some_of(own_normalizers), ''), 'Precompiled')
    ], lambda part: part.found IS NOT NULL) AS evidence,
    'version 5 discards ' || some_of([part.key || ' ' || part.found FOR part IN evidence]) AS message
FROM discarded
