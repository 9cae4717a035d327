-- Checks: config.json names a task token, but generation_config.json does not, so generating without a
--   prompt starts from the wrong token.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Set model.generation_config.decoder_start_token_id too, and save again.
-- Fix: unsafe
SELECT
    input_id,
    family = 'donut'
    AND checked_if(model_vocab_size IS NOT NULL, coalesce(start_token NOT IN ('<s>', '</s>', '<pad>', '<unk>'), false))
    AND has_generation_config
    AND checked_if(NOT has_unread_config, generation_start_id IS DISTINCT FROM start_id) AS fires,
    if(start_id >= model_vocab_size, NULL, 'unsafe') AS fix,
    concat(
        'config.json starts from ', start_token, ' (id ', start_id, '), but generation_config.json has ',
        coalesce('id ' || generation_start_id, 'no start id')
    ) AS message,
    [seen('generation_config.json', 'decoder_start_token_id', generation_start_id, start_id)] AS evidence
FROM facts
