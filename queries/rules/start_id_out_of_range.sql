-- Checks: decoder_start_token_id has no embedding row in the decoder, so training, and generating without a prompt,
--   raise IndexError.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Resize the decoder's embeddings, or set the start id to the task token's id.
SELECT
    input_id,
    family = 'donut' AND checked_if(model_vocab_size IS NOT NULL, coalesce(top_id >= model_vocab_size, false)) AS fires,
    concat(
        'decoder_start_token_id is ', top_id, if(top_id = start_id, ' (' || left(start_token, 80) || ')', NULL),
        ', but the decoder has ', model_vocab_size, ' embedding rows'
    ) AS message,
    [seen(
        if(top_id = start_id, 'config.json', 'generation_config.json'),
        'decoder_start_token_id', top_id, 'below ' || model_vocab_size
    )] AS evidence
FROM (SELECT *, greatest(start_id, generation_start_id) AS top_id FROM facts)
