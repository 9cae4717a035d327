-- Checks: The steps of tokenizer.json write a space as Ġ or ▁, or its model marks pieces with ##, and the decoder
--   does not turn that back, so the mark stays in decoded text. It is information for a model that
--   generates no text.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Give tokenizer.json the decoder that the finding names. No id changes.
-- Fix: unsafe
SELECT
    input_id,
    release,
    -- A class that builds its own pre-tokenizer builds the decoder to match.
    'pre_tokenizer' IN kept_parts AND checked_if(NOT has_tokenizer_json OR decoder IS NOT NULL, step IS NOT NULL) AS fires,
    if(generation_file IS NULL, 'info', 'warning') AS severity,
    concat('the pipeline needs a ', step, ' decoder, but the decoder is ', decoder) AS message,
    [seen('tokenizer.json', 'decoder', decoder, step)] AS evidence
FROM (
    SELECT
        *,
        CASE
            WHEN 'ByteLevel' IN pre_tokenizers AND NOT contains(decoder, 'ByteLevel') THEN 'ByteLevel'
            WHEN ('Metaspace' IN pre_tokenizers OR contains(normalizer, 'Replace(String '' '', ''▁'')'))
                AND NOT regexp_matches(decoder, 'Metaspace|Replace') THEN 'Metaspace'
            -- A small vocabulary may hold whole words only.
            WHEN json_model_type = 'WordPiece' AND decoder = 'none' AND vocabulary_size >= 1000 THEN 'WordPiece'
        END AS step
    FROM loads
)
