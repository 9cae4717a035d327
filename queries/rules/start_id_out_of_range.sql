-- Checks: decoder_start_token_id has no row in the decoder, so training, and generating without a prompt,
--   raise IndexError.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Resize the decoder's embeddings, or set the start id to the task token's id.
SELECT
    profile_id,
    greatest(start_id, generation_start_id) AS highest_start_id,
    family = 'donut' AND checked_if(model_vocab_size IS NOT NULL, coalesce(highest_start_id >= model_vocab_size, false))
        AS fires,
    concat('decoder_start_token_id is ', highest_start_id, ', but the decoder has ', model_vocab_size, ' rows') AS message
FROM facts
