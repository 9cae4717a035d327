-- Checks: In a model that generates text, decoding removes the space before punctuation and contractions, so
--   "fox ? ?" comes back as "fox??". Version 5 no longer does so for BPE.
-- Severity: info
-- Affects: 4.x, 5.x
-- Remedy: If spaces matter, as in code, set clean_up_tokenization_spaces to false, and a WordPiece decoder's cleanup too.
SELECT
    input_id,
    checked_if(
        has_tokenizer_config IS NOT NULL AND NOT (has_unread_config AND (cleans_up_spaces OR has_decoder_cleanup)),
        generation_file IS NOT NULL AND NOT is_pipeline_component AND NOT has_unread_config
        -- Nearly every BERT has that decoder, so it counts only where config.json shows what the model does.
        AND (cleans_up_spaces OR (has_decoder_cleanup AND model_generates))
    ) AS fires,
    concat(
        if(cleans_up_spaces, 'clean_up_tokenization_spaces is true', 'the decoder has cleanup on'),
        ', so decoding drops the spaces before punctuation'
    ) AS message,
    if(
        cleans_up_spaces, in_config('clean_up_tokenization_spaces', true, false),
        [seen('tokenizer.json', 'decoder.cleanup', true, false)]
    ) AS evidence
FROM facts
